-- A row is a published run of one kind, newest first.
SELECT run_id, kind, name, started_at, finished_at, settings, summary
FROM {{ results.table("stored_runs") }}
WHERE status = 'published' AND kind = {{ kind }}
{% if name is not none %}
    AND name = {{ name }}
{% endif %}
{% if current %}
    AND run_id IN (SELECT run_id FROM {{ results.table("current_runs") }})
{% endif %}
ORDER BY run_id DESC
