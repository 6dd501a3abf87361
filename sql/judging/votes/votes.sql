{% from "judging/_tests.sql" import bennett, chernoff %}
{% from "judging/votes/chances.sql" import chance, join_factors %}
{# The left side fills some of a basket's slots, which lowers the odds of the right side by the factor `room`. #}
{% macro crowded(chance) %}{{ chance | sql }} * room / (1 - {{ chance | sql }} * (1 - room)){% endmacro %}
-- A row is a rule with its weakest comparison when each customer has one vote: without and with the controls.
-- A customer's vote is the share of their baskets with the left side that have the right side too.
WITH weight AS {{ d.materialized }} (
    SELECT key AS lhs, voter, {{ d.ratio(1, "count(*)") }} AS weight
    FROM {{ holders }}
    WHERE key IN (SELECT lhs FROM {{ ballots }})
    GROUP BY key, voter
),
observed AS (
    SELECT rule, sum(baskets * weight) AS votes, count(*) AS customers
    FROM (SELECT key, voter, count(*) AS baskets FROM {{ holders }} GROUP BY key, voter) AS held
    JOIN (SELECT DISTINCT rule, itemset, lhs FROM {{ ballots }}) AS rule ON rule.itemset = held.key
    JOIN weight USING (lhs, voter)
    GROUP BY rule
),
lhs_cell AS (
    SELECT lhs, cell, sum(weight) AS weight, count(*) AS with_lhs
    FROM (SELECT key AS lhs, voter, cell FROM {{ holders }}) AS held
    JOIN weight USING (lhs, voter)
    GROUP BY lhs, cell
),
by_cell AS (
    SELECT
        comparison, weight, rate, {{ chance(chances) }} AS chance,
        -- The more of a cell's baskets have the left side, the less they differ from the cell as a whole.
        greatest(1e-6, 1 - crowding / size) / (1 - least(1 - 1e-6, crowding / size) * with_lhs / cell.count) AS room
    FROM lhs_cell
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    JOIN {{ ballots }} AS ballot USING (lhs)
    {{ join_factors(chances, "ballot.model") }}
    {{ d.optimiser_fence() }}
),
by_chance AS (
    SELECT comparison, sum(weight * {{ crowded("rate") }}) AS plain, sum(weight * {{ crowded("chance") }}) AS controlled
    FROM by_cell
    GROUP BY comparison
),
tested AS (
    SELECT rule, customers, voters, plain, controlled, expected, variance, votes * telling_count / count AS votes
    FROM {{ ballots }} AS ballot
    JOIN by_chance USING (comparison)
    JOIN observed USING (rule)
    JOIN (SELECT lhs, count(*) AS voters FROM weight GROUP BY lhs) AS electorate USING (lhs)
),
bounded AS (
    SELECT
        rule, customers,
{% if shoppers.return_again %}
        {{ chernoff("votes", "plain", "voters") }} AS by_customer,
        {{ chernoff("votes", "controlled", "voters") }} AS by_control
{% else %}
        CAST(NULL AS {{ d.double }}) AS by_customer,
        -- Each basket is a voter, so the variance of the test by size holds, scaled to the new mean.
        least(
            {{ chernoff("votes", "controlled", "voters") }},
            {{ bennett("(votes - controlled)", "(variance * controlled / greatest(expected, 1e-9))") }}
        ) AS by_control
{% endif %}
    FROM tested
)
SELECT
    rule,
    {% if shoppers.are_known %}max(customers){% else %}CAST(NULL AS BIGINT){% endif %} AS customers,
    {{ d.round("max(by_customer)", 6) }} AS by_customer,
    {% if shoppers.controls %}{{ d.round("max(by_control)", 6) }}{% else %}CAST(NULL AS {{ d.double }}){% endif %} AS by_control
FROM bounded
GROUP BY rule
