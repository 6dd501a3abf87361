-- A row is a run. Times are UTC.
CREATE OR REPLACE VIEW {{ results.table("runs") }} AS
SELECT
    *,
    status = 'published'
        AND run_id = max(run_id) FILTER (status = 'published') OVER (PARTITION BY kind, name) AS current
FROM stored_runs;

-- A row is the newest published run of a kind and name.
CREATE OR REPLACE VIEW {{ results.table("current_runs") }} AS
SELECT *
FROM stored_runs
WHERE run_id IN (SELECT max(run_id) FROM stored_runs WHERE status = 'published' GROUP BY kind, name);
