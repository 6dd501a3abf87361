-- A row is one of a published run, as it was stored.
SELECT {% for column in columns if column.name != "run_id" %}{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor %} FROM {{ table }} WHERE run_id = {{ run_id }}
