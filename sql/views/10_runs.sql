{{ d.names_from(results.schema | id) }}
-- A row is a run, published or failed. Times are UTC.
CREATE OR REPLACE VIEW {{ results.table("runs") }} AS
SELECT *, {{ d.is_current("run_id") }} AS current, settings ->> 'job' AS job, summary ->> 'error' AS error
FROM stored_runs;

-- A row is the newest published run of a kind and name.
CREATE OR REPLACE VIEW {{ results.table("current_runs") }} AS
SELECT *
FROM stored_runs
WHERE {{ d.is_current("run_id") }};
