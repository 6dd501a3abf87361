-- A row is an item with one of its categories, from the narrowest level to the widest.
SELECT item, level, category
FROM {{ results.table("stored_item_categories") }}
WHERE run_id = {{ run_id }}
ORDER BY depth, item, category
