-- A row is a pair of products, with its count and weight in the baskets that choose. i1 has the higher id.
WITH eligible AS {{ d.materialized }} (
    SELECT DISTINCT id FROM {{ entries }}
),
choosing AS {{ d.materialized }} (
    SELECT items, weight FROM {{ baskets.table }} AS listed JOIN {{ weights }} AS weighed ON basket = listed.rowid WHERE chooses
),
occurrence AS (
    SELECT i1, weight, {{ d.unnest }}({{ d.head("items", "commoner") }}) AS i2
    FROM (SELECT items, weight, {{ d.enumerate("items", "i1", "commoner") }} FROM choosing) AS entry
    WHERE i1 % {{ parts }} = {{ part }} AND i1 IN (SELECT id FROM eligible)
)
SELECT i1, i2, count(*) AS count, CAST(sum(weight) AS BIGINT) AS weight
FROM occurrence
WHERE i2 IN (SELECT id FROM eligible)
GROUP BY i1, i2
HAVING count(*) >= {{ least }}
