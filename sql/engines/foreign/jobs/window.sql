{# As the shared template, in words that any database knows. Dates that are stored as text are compared as text. #}
{% set first, stop = (first.isoformat(), stop.isoformat()) if column.family == "text" else (first, stop) %}
{{ column.name | id }} >= {{ first }} AND {{ column.name | id }} < {{ stop }}
{%- if where is not none %} AND (
{{ where }}
){% endif %}
