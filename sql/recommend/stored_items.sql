-- A row is an item of a published run.
SELECT
    item, kind, label, count,
    item IN (SELECT item FROM {{ results.table("stored_excluded_items") }} WHERE run_id = {{ run_id }}) AS excluded
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run_id }}
