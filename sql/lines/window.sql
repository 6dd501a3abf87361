{# The condition that keeps the lines of a window, and of the step's own `where`, which may end in a comment. #}
{% import "lines/_columns.sql" as read %}
{{ read.time(clock, alias) }} >= {{ first }} AND {{ read.time(clock, alias) }} < {{ stop }}
{%- if where is not none %} AND (
{{ where }}
){% endif %}
