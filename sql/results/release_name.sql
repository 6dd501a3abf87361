-- Makes the current runs of a name no job's any more.
UPDATE {{ results.table("stored_runs") }}
SET settings = json_merge_patch(settings, '{"job": null}')
WHERE name = {{ name }} AND {{ results.table("is_current") }}(run_id) AND (settings ->> 'job') IS NOT NULL
