{# The figures of a rule that has been examined, as they are stored. #}
{% set FIGURES = [
    "evidence", "expected_count", "size_p_value", "improvement", "revenue", "open_revenue", "controlled_lift", "extra_baskets",
    "extra_revenue", "extra_revenue_low", "extra_revenue_high", "promoted_share",
] %}

{% macro figures() %}rank, customers, relation{% for name in FIGURES %}, {{ name | sql }}{% endfor %}{% endmacro %}

{# The same for a rule that was not tested. #}
{% macro no_figures() -%}
CAST(NULL AS BIGINT) AS rank, CAST(NULL AS BIGINT) AS customers, CAST(NULL AS {{ d.text }}) AS relation
{%- for name in FIGURES %},
    {{ d.as_double("NULL") }} AS {{ name | sql }}
{%- endfor %}
{%- endmacro %}
