-- A row is a name that some run has.
SELECT DISTINCT name FROM {{ results.table("stored_runs") }} ORDER BY name
