{% from "recommend/_ranking.sql" import strength %}
-- A row is one of a product's {{ most }} strongest partners. Added baskets without the pair hold back what is seen rarely.
WITH product AS {{ d.materialized }} (
    SELECT
        id, row_number() OVER (ORDER BY count DESC, code) AS sales_rank,
        weight + (SELECT CAST({{ added }} * sum(weight) AS BIGINT) {{ d.div }} count(*) FROM {{ weights }} WHERE chooses) AS weight
    FROM (SELECT id, CAST(sum(weight) AS BIGINT) AS weight FROM {{ entries }} WHERE chooses GROUP BY id) AS summed
    JOIN {{ items }} AS item USING (id)
),
directed AS (
    SELECT i1 AS lhs, i2 AS rhs, count, weight FROM {{ pairs }}
    UNION ALL
    SELECT i2, i1, count, weight FROM {{ pairs }}
),
scored AS (
    SELECT pair.lhs, pair.rhs, count, {{ strength("pair.weight", "lhs.weight", "rhs.weight") }} AS strength, rhs.sales_rank
    FROM directed AS pair
    JOIN product AS lhs ON lhs.id = pair.lhs
    JOIN product AS rhs ON rhs.id = pair.rhs
)
SELECT lhs, rhs, count, strength
FROM (SELECT *, row_number() OVER (PARTITION BY lhs ORDER BY strength DESC, sales_rank) AS place FROM scored) AS ranked
WHERE place <= {{ most }}
