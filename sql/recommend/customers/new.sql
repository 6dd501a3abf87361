{% from "recommend/_ranking.sql" import best, scored_rules %}
{% from "recommend/customers/_history.sql" import carts_with_owners, explained %}
-- A row is an item that a customer has not bought. Their cart is all that they have.
WITH {{ carts_with_owners(recommender, habits, carts, part, parts) }},
{{ scored_rules(stored=stored_scores) }},
favourite AS {{ d.materialized }} (
    SELECT cart, id, share, count(*) OVER (PARTITION BY cart) AS favourites
    FROM {{ habits.table }} AS habit
    JOIN owner USING (customer)
    JOIN held USING (cart, id)
    WHERE place <= {{ favourites }}
),
-- Sums are of whole numbers. The last digits of `strongest` are the number of the rule that gave the highest score.
signal AS (
    SELECT
        cart, target AS id, CAST(floor(share * rule_score / 1e6) AS BIGINT) AS rule_total, 0 AS affinity,
        CAST(floor(share * rule_score / 1e6) AS BIGINT) * 1000000000 + number AS strongest
    FROM favourite
    JOIN side_item USING (id)
    JOIN scored_rule USING (side)
    UNION ALL
    SELECT cart, popular, 0, {{ d.ratio("sum(affinity)", "max(favourites)") }}, NULL
    FROM favourite
    JOIN {{ affinities }} AS related USING (id)
    GROUP BY cart, popular
    UNION ALL
    SELECT cart, id, 0, 0, NULL
    FROM (SELECT cart FROM owner EXCEPT SELECT cart FROM favourite WHERE id IN (SELECT id FROM {{ affinities }})) AS unlike_any
    CROSS JOIN (SELECT id FROM {{ reach }} WHERE place <= {{ popular }}) AS seller
),
summed AS (
    SELECT cart, id, {{ d.as_double("sum(rule_total)") }} / 1e9 AS rule_total, sum(affinity) / 1e6 AS affinity, max(strongest) % 1000000000 AS best_rule
    FROM signal
    GROUP BY cart, id
),
factor AS (
    SELECT cart, id, best_rule, exp(3 * affinity) AS by_taste, sqrt(sqrt(1 + 1e4 * rule_total)) AS by_rules FROM summed
),
-- A rule is the reason only if the rules did more for the item than its appeal to customers of like taste.
scored AS (
    SELECT
        cart, id, {{ d.round("(reach * by_taste * by_rules)", 12) }} AS score,
        CASE WHEN by_rules > greatest(by_taste, 1) THEN 'rule' ELSE 'best_seller' END AS source,
        CASE WHEN by_rules > greatest(by_taste, 1) THEN best_rule END AS best_rule
    FROM factor
    JOIN {{ reach }} AS reached USING (id)
),
{{ best(recommender.top, many_carts=true) }}
{{ explained(habits, popular="CASE WHEN affinity > 0 THEN 'popular with customers who buy the same things' ELSE 'a best-seller' END") }}
LEFT JOIN (SELECT cart, id, affinity FROM summed) AS liked USING (cart, id)
