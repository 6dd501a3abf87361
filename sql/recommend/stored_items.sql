-- A row is an item of a published run.
SELECT item, kind, label, count
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }}
