-- A row is the newest published run of a kind and name.
SELECT max(run_id) AS run_id
FROM {{ results.table("stored_runs") }}
WHERE status = 'published'
GROUP BY kind, name
ORDER BY run_id
