{% from "mining/_rules.sql" import confident %}
{% from "recommend/_ranking.sql" import strength %}
-- A row is a rule from a product to one of its {{ most }} strongest partners, if the run's own rules lack it.
WITH product AS (
    SELECT id, code, label, count FROM {{ search.baskets.items }} WHERE kind = 'product'
),
directed AS (
    SELECT i1 AS lhs, i2 AS rhs, count FROM {{ search.pairs }}
    UNION ALL
    SELECT i2, i1, count FROM {{ search.pairs }}
),
strongest AS (
    SELECT
        pair.lhs, pair.rhs, pair.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
        row_number() OVER (PARTITION BY pair.lhs ORDER BY {{ strength("pair.count", "lhs.count", "rhs.count") }} DESC, rhs.code) AS place
    FROM directed AS pair
    JOIN product AS lhs ON lhs.id = pair.lhs
    JOIN product AS rhs ON rhs.id = pair.rhs
{% if least_confidence %}
    WHERE {{ confident("pair.count", "lhs.count", confidence) }}
{% endif %}
)
SELECT
    {{ name }} AS name, {{ search.baskets.count }} AS baskets, lhs.code AS lhs, rhs.code AS rhs, lhs.label AS lhs_labels, rhs.label AS rhs_labels,
    pair.count, lhs_count, rhs_count
FROM strongest AS pair
JOIN product AS lhs ON lhs.id = pair.lhs
JOIN product AS rhs ON rhs.id = pair.rhs
WHERE place <= {{ most }} AND NOT (pair.count >= {{ search.min_count }} AND {{ confident("pair.count", "lhs_count", confidence) }})
