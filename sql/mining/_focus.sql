{# Whether an item id is among those of --lhs, --rhs or --exclude. #}
{% macro named(item, flag) -%}
({{ item | sql }} IN (SELECT id FROM {{ work("named") }} WHERE flag = {{ flag }}))
{%- endmacro %}

{# How many items of an itemset may stand on the left. #}
{% macro fit_for_lhs(size) -%}
({% for p in range(1, size + 1) %}CAST({{ named("i%d" % p, "lhs") }} AS INTEGER){% if not loop.last %} + {% endif %}{% endfor %})
{%- endmacro %}
