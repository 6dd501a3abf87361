-- A row is one of a published run, as it was stored.
SELECT * EXCLUDE (run_id) FROM {{ table }} WHERE run_id = {{ run_id }}
