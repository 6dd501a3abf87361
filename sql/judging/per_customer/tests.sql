{% from "judging/_tests.sql" import bennett, chernoff %}
{% from "judging/per_customer/chances.sql" import chance, join_factors %}
{# The left side fills some of a basket's slots, which lowers the odds of the right side by the factor `odds_ratio`. #}
{% macro beside_lhs(chance) %}{{ chance | sql }} * odds_ratio / (1 - {{ chance | sql }} * (1 - odds_ratio)){% endmacro %}
-- A row is a rule with its weakest comparison when each customer counts once: without and with the controls.
-- `shares` sums, over the customers, the share of their baskets with the left side that have the right side too.
WITH weight AS {{ d.materialized }} (
    SELECT key AS lhs, buyer_id, {{ d.ratio(1, "count(*)") }} AS weight
    FROM {{ holders }}
    WHERE key IN (SELECT lhs FROM {{ comparisons }})
    GROUP BY key, buyer_id
),
observed AS (
    SELECT rule, sum(baskets * weight) AS shares, count(*) AS customers
    FROM (SELECT key, buyer_id, count(*) AS baskets FROM {{ holders }} GROUP BY key, buyer_id) AS held
    JOIN (SELECT DISTINCT rule, itemset, lhs FROM {{ comparisons }}) AS rule ON rule.itemset = held.key
    JOIN weight USING (lhs, buyer_id)
    GROUP BY rule
),
lhs_cell AS (
    SELECT lhs, cell, sum(weight) AS weight, count(*) AS with_lhs
    FROM (SELECT key AS lhs, buyer_id, cell FROM {{ holders }}) AS held
    JOIN weight USING (lhs, buyer_id)
    GROUP BY lhs, cell
),
by_cell AS (
    SELECT
        comparison, weight, rate, {{ chance(chances) }} AS chance,
        -- The more of a cell's baskets have the left side, the less they differ from the cell as a whole.
        greatest(1e-6, 1 - filled_slots / size) / (1 - least(1 - 1e-6, filled_slots / size) * with_lhs / cell.count) AS odds_ratio
    FROM lhs_cell
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    JOIN {{ comparisons }} AS compared USING (lhs)
    {{ join_factors(chances, "compared.model") }}
    {{ d.optimiser_fence() }}
),
by_chance AS (
    SELECT comparison, sum(weight * {{ beside_lhs("rate") }}) AS plain, sum(weight * {{ beside_lhs("chance") }}) AS controlled
    FROM by_cell
    GROUP BY comparison
),
tested AS (
    SELECT rule, customers, buyers, plain, controlled, expected, variance, shares * disjoint_count / count AS shares
    FROM {{ comparisons }} AS compared
    JOIN by_chance USING (comparison)
    JOIN observed USING (rule)
    JOIN (SELECT lhs, count(*) AS buyers FROM weight GROUP BY lhs) AS lhs_buyers USING (lhs)
),
bounded AS (
    SELECT
        rule, customers,
{% if shoppers.any_return %}
        {{ chernoff("shares", "plain", "buyers") }} AS by_customer,
        {{ chernoff("shares", "controlled", "buyers") }} AS by_control
{% else %}
        CAST(NULL AS {{ d.double }}) AS by_customer,
        -- Each basket has a buyer of its own, so the variance of the test by size holds, scaled to the new mean.
        least(
            {{ chernoff("shares", "controlled", "buyers") }},
            {{ bennett("(shares - controlled)", "(variance * controlled / greatest(expected, 1e-9))") }}
        ) AS by_control
{% endif %}
    FROM tested
)
SELECT
    rule,
    {% if shoppers.has_customers %}max(customers){% else %}CAST(NULL AS BIGINT){% endif %} AS customers,
    {{ d.round("max(by_customer)", 6) }} AS by_customer,
    {% if shoppers.controls %}{{ d.round("max(by_control)", 6) }}{% else %}CAST(NULL AS {{ d.double }}){% endif %} AS by_control
FROM bounded
GROUP BY rule
