-- Makes the current runs of a name no job's any more.
UPDATE {{ results.table("stored_runs") }}
SET settings = {{ d.without_key("settings", "job") }}
WHERE name = {{ name }} AND run_id IN (SELECT run_id FROM {{ results.table("current_runs") }}) AND (settings ->> 'job') IS NOT NULL
