{# As the shared macros, in words that any database knows. #}
{% macro comparable(column, of, other) %}{{ of | id }}.{{ column.name | id }}{% endmacro %}

{% macro present(column, of="line") -%}
{% if column.read_as == "text" %}NULLIF({{ of | id }}.{{ column.name | id }}, ''){% else %}{{ of | id }}.{{ column.name | id }}{% endif %}
{%- endmacro %}
