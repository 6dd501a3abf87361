{# The confidence test in integers. #}
{% macro confident(count, lhs_count, confidence) -%}
{% set type = (d.huge_integer if confidence.denominator > 10 ** 9 else "BIGINT") | sql %}
CAST({{ count | sql }} AS {{ type }}) * {{ confidence.denominator }} >= CAST({{ lhs_count | sql }} AS {{ type }}) * {{ confidence.numerator }}
{%- endmacro %}

{# A row is a rule: the ids of its itemset and of its two sides, with its size and count. #}
{% macro all_rules(tables) %}
(
{% for (size, _), table in tables.items() %}
    SELECT itemset, {{ size }} AS size, lhs, rhs, count FROM {{ table }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
{% endmacro %}
