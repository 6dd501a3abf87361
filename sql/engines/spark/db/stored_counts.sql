-- A row counts the rows that one task has written.
{% if numbered %}
SELECT shiftright(task_row, 33) AS task, count(*) AS count FROM {{ table }} GROUP BY 1
{% else %}
SELECT 0 AS task, count(*) AS count FROM {{ table }}
{% endif %}
