{# The columns of stored_verdicts after the verdict, for a rule that was not tested. #}
{% macro no_figures() -%}
CAST(NULL AS BIGINT) AS rank, CAST(NULL AS BIGINT) AS customers
{%- for name in ("evidence", "expected_count", "size_p_value", "improvement", "revenue", "open_revenue") %},
    {{ d.as_double("NULL") }} AS {{ name | sql }}
{%- endfor %}
{%- endmacro %}
