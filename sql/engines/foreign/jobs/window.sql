{# As the shared template, in words that any database knows. #}
{{ column.name | id }} >= {{ first }} AND {{ column.name | id }} < {{ stop }}
{%- if where is not none %} AND (
{{ where }}
){% endif %}
