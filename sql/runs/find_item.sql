{% from "lines/_fold.sql" import folded %}
-- A row is an item that the user may mean, the exact code first, then the exact label.
SELECT item, item = {{ wanted }} OR coalesce(label = {{ wanted }}, FALSE) AS exact
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }} AND {{ folded([wanted] | join) }} IN ({{ folded("item" | sql) }}, {{ d.lower("label") }})
ORDER BY item <> {{ wanted }}, exact DESC, item
