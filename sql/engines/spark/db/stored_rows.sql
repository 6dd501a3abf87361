{% if numbered %}
SELECT element_at({{ starts }}, CAST(shiftright(task_row, 33) AS INTEGER) + 1) + (task_row & {{ 2 ** 33 - 1 }}) AS rowid, * EXCEPT (task_row)
{% else %}
SELECT *
{% endif %}
FROM {{ table }}
