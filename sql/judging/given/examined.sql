{# The rows of stored_verdicts for given rules, with every column that judged.sql reads. #}
{% set no_money %}{{ d.as_double("NULL") }} AS revenue, {{ d.as_double("NULL") }} AS open_revenue{% endset %}

{% macro without_money(stored) %}
SELECT *, {{ no_money }}
FROM (
{{ stored }}
) AS stored
{% endmacro %}

{% macro no_rules(given) %}
SELECT
    lhs, rhs, fault AS verdict, CAST(NULL AS BIGINT) AS rank, CAST(NULL AS BIGINT) AS customers,
    {{ d.as_double("NULL") }} AS expected_count, {{ d.as_double("NULL") }} AS improvement,
    {{ d.as_double("NULL") }} AS size_p_value, {{ d.as_double("NULL") }} AS evidence, {{ no_money }}
FROM {{ given }}
WHERE FALSE
{% endmacro %}
