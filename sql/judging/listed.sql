{# Further columns for a view of rules, as `basket rules` reads it. #}

{% macro with_improvement(rules, improvements) %}
(
    SELECT *
    FROM {{ rules }} AS rule
    JOIN (SELECT run_id, rule_id, improvement FROM {{ improvements }}) AS improved USING (run_id, rule_id)
)
{% endmacro %}

{% macro with_explanation(rules, explanations) %}
(
    SELECT *
    FROM {{ rules }} AS rule
    LEFT JOIN (
        SELECT run_id, rule_id, explained_by, category AS explaining_category FROM {{ explanations }}
    ) AS explained USING (run_id, rule_id)
)
{% endmacro %}
