-- A row is a row that one run has in a stored table or a history view.
SELECT *
FROM {{ table }}
WHERE run_id = {{ run_id }}
{% for column in order %}{% if loop.first %}ORDER BY {% else %}, {% endif %}{{ column | id }}{% endfor %}
