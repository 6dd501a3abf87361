-- Stores one table of a run.
INSERT INTO {{ table }} BY NAME
SELECT {{ run_id }} AS run_id, *
FROM (
{{ rows }}
)
