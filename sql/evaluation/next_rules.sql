{% macro pairs(rules, items) %}
-- A row is a rule of what is bought next, in the item ids of all the baskets.
SELECT earlier.id AS lhs, later.id AS rhs
FROM {{ rules }} AS rule
JOIN {{ items }} AS earlier ON earlier.code = rule.lhs
JOIN {{ items }} AS later ON later.code = rule.rhs
{% endmacro %}

{% macro compared(trials, mined_until) %}
-- The one row compares with chance the windows that ended too late to be mined. A customer's trials hang together, so
-- the margin goes by customers.
WITH later AS {{ d.materialized }} (
    SELECT *
    FROM (
{{ trials }}
    ) AS trial
    WHERE until > {{ mined_until }}
),
counted AS (
    SELECT count(*) AS trials, count(days) AS hits, sum(chance) AS expected FROM later GROUP BY customer
),
total AS (
    SELECT {{ d.ratio("sum(hits - expected)", "sum(trials)") }} AS gain FROM counted
)
SELECT
    CAST(coalesce(sum(trials), 0) AS BIGINT) AS cases,
    CAST(coalesce(sum(hits), 0) AS BIGINT) AS hits,
    coalesce(sum(expected), 0) AS baseline_hits,
    CASE WHEN count(*) > 1 THEN 1.96 * sqrt(sum(power(hits - expected - gain * trials, 2))) / sum(trials) END AS margin,
    (SELECT count(DISTINCT rhs) FROM later) AS items,
    NULL AS baseline_items
FROM counted
CROSS JOIN total
{% endmacro %}
