-- A row is an itemset of the run before.
SELECT items, size, count
FROM {{ results.table("stored_itemsets") }}
WHERE run_id = {{ run_id }}
