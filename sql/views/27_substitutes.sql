{% from "views/_runs.sql" import history_and_current %}
-- A row is a pair of popular items that share far fewer baskets than chance gives at their basket sizes.
{% call history_and_current(results, "substitutes") %}
SELECT
    name,
    run_id,
    lhs AS item,
    rhs AS other_item,
    coalesce(lhs_labels, lhs) AS label,
    coalesce(rhs_labels, rhs) AS other_label,
    count,
    lhs_count AS item_count,
    rhs_count AS other_count,
    baskets,
    expected_count,
    expected_count - count AS shortfall,
    CAST(count AS DOUBLE PRECISION) * baskets / (CAST(lhs_count AS DOUBLE PRECISION) * rhs_count) AS lift,
    count / expected_count AS adjusted_lift,
    size_p_value
FROM stored_substitutes
{% endcall %}
