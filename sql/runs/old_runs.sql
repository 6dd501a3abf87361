-- A row is a run that may be deleted. A name's current run never is.
SELECT run_id, kind, name, status
FROM (
    SELECT *, row_number() OVER (PARTITION BY kind, name, status ORDER BY run_id DESC) AS newness
    FROM {{ results.table("runs") }}
) AS run
WHERE newness > {{ keep }} AND NOT run.current
{% if before is not none %}
    AND finished_at < {{ before }}
{% endif %}
{% if name is not none %}
    AND name = {{ name }}
{% endif %}
{% if job is not none %}
    AND job = {{ job }}
{% endif %}
ORDER BY run_id
