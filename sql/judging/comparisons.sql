{% from "judging/_keys.sql" import item_key %}
{% from "mining/counting/_bitmaps.sql" import partitioned %}
{% from "judging/_tests.sql" import may_pass, reach, tail, tail_bound, term %}
-- A row compares a rule with a shorter form of it, whose left side may be empty. The rule is `proven` if it passes
-- Fisher's test within the baskets of each shorter form.
WITH known AS {{ d.materialized }} (SELECT id, key, count, slots FROM {{ keys }} WHERE size < {{ longest + max_rhs }}),
masked AS (
    SELECT
        rule, group_id, promising, lhs, count, disjoint_count, lhs_count, log_limit, lhs_slots, rhs_slots, rhs_key, empty_key,
{% for p in range(1, longest + 1) %}
        {{ item_key("coalesce(%s, 0)" % d.at("lhs_items", p)) }} AS key_{{ p }},
{% endfor %}
        {{ d.count_up("CASE WHEN promising THEN (CAST(1 AS BIGINT) << lhs_size) - 1 ELSE 1 END") }} AS mask
    FROM {{ partitioned(examined, "rule", partitions) }} AS examined
    JOIN (SELECT group_id, key AS empty_key FROM {{ keys }} WHERE id < 0) AS empty USING (group_id)
),
shortened AS (
    SELECT
        *,
        {%+ for p in range(1, longest + 1) %}{{ d.xor }}(key_{{ p }} * CAST((mask >> {{ p - 1 }}) & 1 AS {{ d.hash_type }}), {% endfor %}empty_key{{ (")" * longest) | sql }} AS shorter_key
    FROM masked
),
counted AS (
    SELECT
        rule.*, shorter.id AS shorter, shorter.count AS shorter_count, shorter.slots AS kept,
        shorter_both.id AS shorter_itemset, shorter_both.count AS shorter_both
    FROM shortened AS rule
    JOIN known AS shorter ON shorter.key = shorter_key
    JOIN known AS shorter_both ON shorter_both.key = {{ d.xor }}(shorter_key, rhs_key)
),
bounded AS (
    SELECT
        *,
        {{ term("count", "lhs_count", "shorter_both", "shorter_count") }} AS first_term
    FROM counted
    {{ d.optimiser_fence() }}
),
-- The first term of the tail settles nearly every test without the sum. `passed` is NULL for the others.
tested AS (
    SELECT
        *,
        CASE
            WHEN NOT promising OR first_term > log_limit OR disjoint_count * shorter_count <= lhs_count * shorter_both THEN FALSE
            WHEN disjoint_count < count AND NOT {{ may_pass("disjoint_count", "lhs_count", "shorter_both", "shorter_count", "log_limit") }} THEN FALSE
            WHEN first_term + {{ tail_bound("count", "lhs_count", "shorter_both", "shorter_count") }} <= log_limit THEN TRUE
        END AS passed
    FROM bounded
),
-- The sum takes about as long for a few rows as for a full batch, so those that need it are gathered first.
doubtful AS {{ d.materialized }} (
    SELECT rule, passed, first_term, log_limit, count, lhs_count, shorter_count, shorter_both FROM tested WHERE passed IS NOT TRUE
),
-- PostgreSQL expects billions of rows here. Set apart and made distinct, they cannot mislead it about the join below.
failures AS {{ d.materialized }} (
    SELECT DISTINCT rule AS failed
    FROM (
        SELECT rule FROM doubtful WHERE NOT passed
        UNION ALL
        SELECT rule
        FROM doubtful
        WHERE passed IS NULL
        GROUP BY rule
        HAVING bool_or(first_term + {{ tail("count", reach("lhs_count", "shorter_both", "shorter_count"), "lhs_count", "shorter_both", "shorter_count") }} > log_limit)
    ) AS failing
)
SELECT
    rule, group_id, log_limit, lhs, shorter, shorter_itemset, count, disjoint_count, lhs_count, shorter_count, shorter_both,
    kept, lhs_slots - kept AS added, rhs_slots,
    failed IS NULL AS proven
FROM counted
LEFT JOIN failures ON failed = rule
WHERE failed IS NULL{% if every_rule %} OR mask = 0{% endif +%}
