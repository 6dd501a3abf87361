-- A row is a frequent item. `place` is its rank in bytewise order, in which names are joined.
CREATE OR REPLACE TEMP TABLE {{ work("level", 1) }} AS
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < {{ baskets }} AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS place, partners
FROM {{ work("items") }}
WHERE count >= {{ min_count }}
