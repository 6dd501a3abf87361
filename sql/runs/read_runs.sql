-- A row is a run, newest first.
SELECT *
FROM {{ results.table("runs") }}
{% if name is not none %}
WHERE name = {{ name }}
{% endif %}
ORDER BY run_id DESC
