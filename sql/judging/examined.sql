{% from "judging/_keys.sql" import item_key %}
{% from "mining/_itemsets.sql" import listed %}
{% from "judging/_tests.sql" import may_pass %}
-- A row is a rule with its items and names. It stays `promising` if it may beat each form that is one item shorter.
-- `disjoint_count` counts the baskets in which different lines meet the two sides.
WITH side AS {{ d.materialized }} {{ listed(frequent, longest, "SELECT %s FROM %s" % (d.unnest(d.array("lhs, rhs")), promising)) }},
known AS {{ d.inlined }} (SELECT key, count FROM {{ keys }} WHERE size < {{ longest + max_rhs }}),
shortened AS (
    SELECT rule.rowid AS rule, rule.count, lhs_count, lhs_key, rhs_key, log_limit, {{ d.unnest }}(side.items) AS dropped
    FROM {{ promising }} AS rule
    JOIN side ON side.id = rule.lhs
    WHERE promising AND lhs_size > 1
),
beaten AS (
    SELECT DISTINCT rule
    FROM shortened
    JOIN known AS shorter ON shorter.key = {{ d.xor }}(lhs_key, {{ item_key("dropped") }})
    JOIN known AS shorter_both ON shorter_both.key = {{ d.xor }}(shorter.key, rhs_key)
    WHERE NOT {{ may_pass("shortened.count", "lhs_count", "shorter_both.count", "shorter.count", "log_limit") }}
),
kept AS (
    SELECT
        candidate.rowid AS rule, itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots,
        lhs_key, rhs_key, log_limit, promising AND beaten.rule IS NULL AS promising
    FROM {{ promising }} AS candidate
    LEFT JOIN beaten ON beaten.rule = candidate.rowid
){% if overlaps %},
bridged AS (
    SELECT rule, CAST(sum(overlap.count) AS BIGINT) AS count
    FROM (
        SELECT rule, lhs_item, {{ d.unnest }}(rhs.items) AS rhs_item
        FROM (SELECT rule, rhs, {{ d.unnest }}(items) AS lhs_item FROM kept JOIN side ON side.id = kept.lhs) AS member
        JOIN side AS rhs ON rhs.id = member.rhs
    ) AS pair
    JOIN {{ overlaps }} AS overlap ON overlap.category = lhs_item AND overlap.other = rhs_item
    GROUP BY rule
){% endif +%}
SELECT
    kept.*, {% if overlaps %}greatest(0, kept.count - coalesce(bridged.count, 0)){% else %}kept.count{% endif %} AS disjoint_count,
    lhs.items AS lhs_items, rhs.items AS rhs_items,
    lhs.codes AS lhs_codes, rhs.codes AS rhs_codes, lhs.labels AS lhs_labels, rhs.labels AS rhs_labels
FROM (SELECT * FROM kept{% if not every_rule %} WHERE promising{% endif %}) AS kept
JOIN side AS lhs ON lhs.id = kept.lhs
JOIN side AS rhs ON rhs.id = kept.rhs
{% if overlaps %}
LEFT JOIN bridged USING (rule)
{% endif %}
