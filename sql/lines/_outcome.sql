{% import "lines/_columns.sql" as read %}

{# What one status says of a line: 0 sold, 1 a refund, 2 returned, 3 not sold. A date that is set has a digit above 0. #}
{% macro by_status(status) -%}
CASE
{%- for outcome, values in status.values.items() %} WHEN {% if status.is_date %}{{ d.matches(read.text(status.column), "'[1-9]'") }}{% else %}{{ read.text(status.column) }} IN ({{ values | join }}){% endif %} THEN {{ outcome }}{% endfor %} ELSE 0 END
{%- endmacro %}

{# The worst that any of them says. #}
{% macro outcome(statuses) -%}
{% set statuses = statuses | list %}
{% if statuses %}greatest(0{% for status in statuses %}, {{ by_status(status) }}{% endfor %}){% else %}0{% endif %}
{%- endmacro %}
