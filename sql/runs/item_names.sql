-- A row is one of a run's commonest items, as many as can be searched for a near name at once.
SELECT item, label
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }}
ORDER BY count DESC
LIMIT 50000
