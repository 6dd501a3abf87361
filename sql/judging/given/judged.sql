{% from "mining/_itemsets.sql" import all_levels %}
{% from "judging/_stored.sql" import figures %}
{% from "views/_rules.sql" import judged_figures, rule_figures %}
-- A row is a given rule with the columns of the view top_rules, in the order given. One with a fault has no figures.
WITH itemset AS {{ d.materialized }} (
{{ all_levels(frequent, "codes, count") }}
),
examined AS (
{{ examined }}
),
counted AS (
    SELECT
        number, fault, rule.lhs, rule.rhs, rule.lhs_labels, rule.rhs_labels, whole.count,
        lhs.count AS lhs_count, rhs.count AS rhs_count, CASE WHEN fault IS NULL THEN 0 END AS absent
    FROM {{ given }} AS rule
    LEFT JOIN itemset AS whole ON whole.codes = rule.codes AND fault IS NULL
    LEFT JOIN itemset AS lhs ON lhs.codes = rule.lhs AND fault IS NULL
    LEFT JOIN itemset AS rhs ON rhs.codes = rule.rhs AND fault IS NULL
),
stored AS (
    SELECT
        number, fault, lhs, rhs, counted.lhs_labels, counted.rhs_labels,
        CAST({{ frequent.baskets.count }} AS BIGINT) AS baskets,
        coalesce(counted.count, absent) AS count,
        coalesce(counted.lhs_count, absent) AS lhs_count,
        coalesce(counted.rhs_count, absent) AS rhs_count,
        coalesce(fault, verdict, 'never together') AS verdict,
        {{ figures() }}
    FROM counted
    LEFT JOIN examined USING (lhs, rhs)
)
SELECT
    {{ rule_figures("nullif(lhs_count, 0)", "nullif(rhs_count, 0)") }},
    {{ judged_figures() }}
FROM stored
ORDER BY number
