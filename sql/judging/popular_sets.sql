-- A row is one of the most bought products, or a pair of them, rarer item first.
WITH popular AS {{ d.materialized }} (
    SELECT *
    FROM (SELECT id, row_number() OVER (ORDER BY count DESC, code) AS key FROM {{ items }} WHERE kind = 'product') AS product
    WHERE key <= {{ most }}
)
SELECT key, {{ d.array("id") }} AS items, CAST(NULL AS BIGINT) AS rarer, CAST(NULL AS BIGINT) AS commoner FROM popular
UNION ALL
SELECT rarer.key * {{ most }} + commoner.key, {{ d.array("rarer.id, commoner.id") }}, rarer.key, commoner.key
FROM popular AS rarer
JOIN popular AS commoner ON commoner.key < rarer.key
