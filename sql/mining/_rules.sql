{# The confidence test in integers. #}
{% macro confident(count, lhs_count, confidence) -%}
{% set type = (d.huge_integer if confidence.denominator > 10 ** 9 else "BIGINT") | sql %}
CAST({{ count | sql }} AS {{ type }}) * {{ confidence.denominator }} >= CAST({{ lhs_count | sql }} AS {{ type }}) * {{ confidence.numerator }}
{%- endmacro %}
