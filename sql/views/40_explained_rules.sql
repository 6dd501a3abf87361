{% from "db/_encoding.sql" import decoded %}
{% from "views/_rules.sql" import rule_id %}
{% from "views/_runs.sql" import current_and_history %}
-- A row is a rule that says no more than the rule `explained_by`, which has `category` in place of one of its items.
{% call(runs) current_and_history(results, "explained_rules") %}
SELECT
    run.name,
    run_id,
    {{ rule_id("stored.lhs", "stored.rhs") }} AS rule_id,
    {{ decoded("stored.lhs") }} AS lhs,
    {{ decoded("stored.rhs") }} AS rhs,
    {{ rule_id("wider_lhs", "wider_rhs") }} AS explained_by,
    category,
    expected_count
FROM stored_explanations AS stored
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
