{% from "views/_runs.sql" import current_and_history %}
-- A row is a rule that says no more than the rule `explained_by`, which has `category` in place of one of its items.
{% call(runs) current_and_history(results, "explained_rules") %}
SELECT
    run.name,
    run_id,
    md5(stored.lhs || chr(31) || chr(31) || stored.rhs) AS rule_id,
    string_split(stored.lhs, chr(31)) AS lhs,
    string_split(stored.rhs, chr(31)) AS rhs,
    md5(wider_lhs || chr(31) || chr(31) || wider_rhs) AS explained_by,
    category,
    expected_count
FROM stored_explanations AS stored
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
