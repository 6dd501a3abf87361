{# Expressions that tell baskets and their lines apart. Import with context: they use `columns` and `key`. #}

{% macro digest(of) -%}
md5_number_lower(CAST(row({% for column in columns %}{{ of | id }}.{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor %}) AS TEXT))
{%- endmacro %}

{# A line without a key is in no basket, so it goes by its content: equal lines stand or fall together. #}
{% macro loose(of) -%}
CASE WHEN {% for name in key %}{{ of | id }}.{{ name | id }} IS NULL{% if not loop.last %} OR {% endif %}{% endfor %} THEN {{ digest(of) }} ELSE 0 END
{%- endmacro %}

{% macro is_in(line, version) -%}
{% for name in key %}{{ line | id }}.{{ name | id }} IS NOT DISTINCT FROM {{ version | id }}.key_{{ loop.index }} AND {% endfor %}{{ loose(line) }} = {{ version | id }}.loose
{%- endmacro %}
