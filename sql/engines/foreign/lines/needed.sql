-- A row is one of the user's, with the columns that the run needs.
SELECT {% for column in columns %}{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM {{ relation }} needed
