{% from "judging/per_customer/chances.sql" import chance, join_factors, join_promotions, on_promotion %}
-- A row is a model and a customer who has baskets beyond those with some left side: how often they bought the right
-- side in all their baskets of the shorter form, and its summed chance there.
WITH visit AS {{ d.materialized }} (
    SELECT base, buyer_id, stratum{% for _ in shoppers.controls %}, c{{ loop.index }}{% endfor %}{% if chances.promotions %}, occasion{% endif +%}
    FROM (
        SELECT -1 - group_id AS base, buyer_id, cell FROM {{ shoppers.baskets }} WHERE comes_back
        UNION ALL
        SELECT key, buyer_id, cell FROM {{ holders }} WHERE key IN (SELECT base FROM {{ comparisons }})
    ) AS held
    JOIN {{ shoppers.cells }} AS cell USING (cell)
),
wanted AS {{ d.materialized }} (
    SELECT DISTINCT model, base, whole, buyer_id
    FROM {{ buyers }} AS buyer
    JOIN {{ comparisons }} AS compared USING (lhs)
    JOIN (SELECT base, buyer_id, count(*) AS visits FROM visit GROUP BY base, buyer_id) AS counted USING (base, buyer_id)
    WHERE visits > baskets
),
summed AS (
    SELECT wanted.model, wanted.whole, wanted.buyer_id, sum(least(1, {{ chance(chances) }} * {{ on_promotion(chances) }})) AS all_chances
    FROM wanted
    JOIN visit AS cell ON cell.base = wanted.base AND cell.buyer_id = wanted.buyer_id
    {{ join_factors(chances, "wanted.model") }}
    {{ join_promotions(chances, "wanted.model") }}
    GROUP BY wanted.model, wanted.whole, wanted.buyer_id
)
SELECT model, buyer_id, all_chances, coalesce(bought, 0) AS bought
FROM summed
LEFT JOIN (
    SELECT key AS whole, buyer_id, count(*) AS bought FROM {{ holders }} WHERE key IN (SELECT whole FROM {{ comparisons }}) GROUP BY key, buyer_id
) AS purchases USING (whole, buyer_id)
