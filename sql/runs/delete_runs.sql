-- Deletes runs with all their rows.
{% for table in tables %}
DELETE FROM {{ results.table(table) }} WHERE run_id IN ({{ run_ids | join }});
{% endfor %}
