{% from "views/_rules.sql" import added_figures, rule_columns %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is a rule of one group, counted in that group's baskets.
{% call history_and_current(results, "group_rules") %}
SELECT
    group_name,
    group_label,
    {{ rule_columns() }},
    verdict,
    customers,
    count / expected_count AS adjusted_lift,
    evidence,
    {{ added_figures() }}
FROM stored_group_rules AS stored
{% endcall %}

-- A row is a rule that holds more or less often in one group than in the others.
{% call history_and_current(results, "group_differences") %}
SELECT
    group_name,
    group_label,
    {{ rule_columns("nullif(rhs_count, 0)") }},
    other_count,
    other_lhs_count,
    {{ d.ratio("other_count", "other_lhs_count") }} AS other_confidence,
    expected_count,
    CASE WHEN count > expected_count THEN 'higher' ELSE 'lower' END AS direction,
    {{ d.exp("-evidence * ln(10)") }} AS size_p_value,
    evidence
FROM stored_group_differences AS stored
{% endcall %}
