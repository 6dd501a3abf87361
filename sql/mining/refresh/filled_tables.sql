-- A row is a stored table that has rows of this run.
{% for table in tables %}
SELECT {{ table }} AS name WHERE EXISTS (SELECT 1 FROM {{ results.table(table) }} WHERE run_id = {{ run_id }}){% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
