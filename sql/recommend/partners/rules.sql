{% from "mining/_holders.sql" import holders %}
{% from "mining/_rules.sql" import confident %}
-- A row is a rule from a product to a partner, as it is stored: with its counts in all the baskets.
WITH pair AS {{ d.materialized }} (
    SELECT 0 AS key, {{ d.array("i1, i2") }} AS items
    FROM (SELECT DISTINCT greatest(lhs, rhs) AS i1, least(lhs, rhs) AS i2 FROM {{ strongest }}) AS pair
),
other_entry AS {{ d.inlined }} (
    SELECT basket, id AS item FROM {{ entries }} WHERE NOT chooses
),
elsewhere AS (
    SELECT i1, i2, count(*) AS count
    FROM {{ holders("pair", "other_entry", 2, 2) }}
    GROUP BY i1, i2
),
counted AS (
    SELECT
        lhs.code AS lhs, rhs.code AS rhs, partner.count + coalesce(elsewhere.count, 0) AS count,
        lhs.count AS lhs_count, rhs.count AS rhs_count, strength
    FROM {{ strongest }} AS partner
    LEFT JOIN elsewhere ON i1 = greatest(partner.lhs, partner.rhs) AND i2 = least(partner.lhs, partner.rhs)
    JOIN {{ baskets.items }} AS lhs ON lhs.id = partner.lhs
    JOIN {{ baskets.items }} AS rhs ON rhs.id = partner.rhs
)
SELECT {{ baskets.count }} AS baskets, *
FROM counted
{% if confidence %}
WHERE {{ confident("count", "lhs_count", confidence) }}
{% endif %}
