{% from "judging/_sets.sql" import list_key %}
{% from "judging/_tests.sql" import cells, fisher, margins %}
-- A row compares a rule with a shorter form of it, whose left side may be empty. The rule is `proven` if it passes
-- Fisher's test within the baskets of each shorter form.
CREATE OR REPLACE TEMP TABLE {{ work("comparisons") }} AS
WITH known AS NOT MATERIALIZED (SELECT key, count FROM {{ work("keys") }} WHERE size < {{ longest + max_rhs }}),
masked AS (
    SELECT
        rule, promising, count, lhs_count, log_limit, lhs_key, rhs_key, lhs_items, rhs_items,
        unnest(range(CASE WHEN promising THEN (1 << lhs_size) - 1 ELSE 1 END)) AS mask
    FROM {{ work("examined") }}
),
shortened AS (
    SELECT *, CASE WHEN mask = 0 THEN 0 ELSE {{ list_key("shorter_items") }} END AS shorter_key
    FROM (SELECT *, list_filter(lhs_items, lambda item, position: (mask >> (position - 1)) & 1 = 1) AS shorter_items FROM masked)
),
counted AS (
    SELECT rule.*, shorter.count AS shorter_count, shorter_both.key AS shorter_both_key, shorter_both.count AS shorter_both
    FROM shortened AS rule
    JOIN known AS shorter ON shorter.key = shorter_key
    JOIN known AS shorter_both ON shorter_both.key = xor(shorter_key, rhs_key)
),
bounded AS (
    SELECT
        *,
        {{ margins("lhs_count", "shorter_both", "shorter_count") }}
            - {{ cells("count", "lhs_count", "shorter_both", "shorter_count") }} AS first_term
    FROM counted
),
tested AS (
    -- The first term of the tail is its largest, which settles nearly every test without the sum.
    SELECT
        *,
        CASE
            WHEN NOT promising OR first_term > log_limit OR count * shorter_count <= lhs_count * shorter_both THEN FALSE
            WHEN first_term + ln(lhs_count - count + 1) <= log_limit THEN TRUE
            ELSE {{ fisher("count", "lhs_count", "shorter_both", "shorter_count") }} <= log_limit
        END AS passed
    FROM bounded
)
SELECT
    rule, count, lhs_count, shorter_count, shorter_both, lhs_key, shorter_key, shorter_both_key,
    lhs_items, rhs_items, shorter_items, rule NOT IN (SELECT rule FROM tested WHERE NOT passed) AS proven
FROM tested
WHERE proven{% if every_rule %} OR mask = 0{% endif +%}
