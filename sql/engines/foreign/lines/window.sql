{# As the shared template, in words that any database knows. Dates that are stored as text are compared as text. #}
{% set first, stop = clock.start_of(first), clock.start_of(stop) %}
{% set first, stop = ("%s" % first, "%s" % stop) if clock.column.family == "text" else (first, stop) %}
{{ clock.column.name | id }} >= {{ first }} AND {{ clock.column.name | id }} < {{ stop }}
{%- if where is not none %} AND (
{{ where }}
){% endif %}
