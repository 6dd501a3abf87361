{% from "views/_rules.sql" import rule_columns %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is a rule of the short list, best first.
{% call history_and_current(results, "top_rules") %}
SELECT
    {{ rule_columns() }},
    verdict,
    rank,
    count / expected_count AS adjusted_lift,
    expected_count,
    improvement,
    size_p_value,
    evidence,
    revenue,
    open_revenue,
    customers
FROM stored_verdicts AS stored
WHERE rank IS NOT NULL
ORDER BY run_id ASC, rank ASC
{% endcall %}
