-- A row is an item in some itemset of the model.
SELECT item, label
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }} AND item IN (SELECT unnest({{ d.split }}(items, chr(31))) FROM {{ itemsets }})
ORDER BY item
