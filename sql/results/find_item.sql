-- A row is an item that the user may mean, the exact code first, then the exact label.
SELECT item, item = {{ wanted }} OR coalesce(label = {{ wanted }}, FALSE) AS exact
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }} AND lower(trim({{ wanted }})) IN (lower(trim(item)), lower(label))
ORDER BY item <> {{ wanted }}, exact DESC, item
