{% from "judging/_tests.sql" import may_pass %}
-- A row is a rule that is worth a closer look. It is `promising` if it may beat both chance and the rule without the
-- commonest item of its left side. A left side that is no generator has a shorter form with the same baskets.
WITH side AS {{ d.inlined }} (SELECT * FROM {{ keys }}{% if not every_rule %} WHERE generator{% endif %}),
counted AS (
    SELECT
        rule.itemset, rule.lhs, rule.rhs, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
        lhs.size AS lhs_size, lhs.slots AS lhs_slots, rhs.slots AS rhs_slots,
        lhs.key AS lhs_key, rhs.key AS rhs_key, rhs.group_id, baskets, shorter_key, shorter_count,
        {{ d.at(d.array(log_limits | join), "rule.size - 1") }} AS log_limit
    FROM {{ rules }} AS rule
    JOIN (
        SELECT side.*, shorter.key AS shorter_key, shorter.count AS shorter_count
        FROM side
        JOIN side AS shorter ON shorter.key = {{ d.xor }}(side.key, side.commonest)
    ) AS lhs ON lhs.id = rule.lhs
    JOIN (
        SELECT side.id, group_id, side.count, side.slots, {{ d.xor }}(side.key, empty.key) AS key, empty.count AS baskets
        FROM {{ keys }} AS side
        JOIN (SELECT * FROM {{ keys }} WHERE id < 0) AS empty USING (group_id)
        WHERE side.size <= {{ max_rhs }}
    ) AS rhs ON rhs.id = rule.rhs
),
tested AS (
    SELECT *, {{ may_pass("count", "lhs_count", "rhs_count", "baskets", "log_limit") }} AS above_chance
    FROM counted
),
compared AS (
    SELECT
        rule.*,
        above_chance AND {{ may_pass("rule.count", "lhs_count", "shorter_both.count", "shorter_count", "log_limit") }} AS promising
    FROM (SELECT * FROM tested{% if not every_rule %} WHERE above_chance{% endif %}) AS rule
    JOIN {{ keys }} AS shorter_both ON shorter_both.key = {{ d.xor }}(shorter_key, rhs_key)
)
SELECT
    itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots, lhs_key, rhs_key, log_limit,
    promising
FROM compared
{% if not every_rule %}
WHERE promising
{% endif %}
