{% from "views/_runs.sql" import history_and_current %}
-- A row is a rule that meets its run's settings.
{% call history_and_current(results, "rules") %}
SELECT
    name,
    run_id,
    md5(stored.lhs || chr(31) || chr(31) || stored.rhs) AS rule_id,
    string_split(stored.lhs, chr(31)) AS lhs,
    string_split(stored.rhs, chr(31)) AS rhs,
    string_split(coalesce(stored.lhs_labels, stored.lhs), chr(31)) AS lhs_labels,
    string_split(coalesce(stored.rhs_labels, stored.rhs), chr(31)) AS rhs_labels,
    count,
    lhs_count,
    rhs_count,
    baskets,
    count / baskets AS support,
    count / lhs_count AS confidence,
    CAST(count AS DOUBLE) * baskets / (CAST(lhs_count AS DOUBLE) * rhs_count) AS lift,
    (count * baskets - lhs_count * rhs_count) / (baskets * baskets) AS leverage,
    CASE
        WHEN count = lhs_count THEN CAST('Infinity' AS DOUBLE)
        ELSE lhs_count * (baskets - rhs_count) / (baskets * (lhs_count - count))
    END AS conviction
FROM stored_rules AS stored
{% endcall %}
