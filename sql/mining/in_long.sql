-- A row is a frequent item, with its count in the long baskets.
CREATE OR REPLACE TEMP TABLE {{ work("in_long") }} AS
SELECT i1 AS item, coalesce(counted.count, 0) AS count
FROM {{ work("level", 1) }}
LEFT JOIN (
    SELECT item, count(*) AS count FROM (SELECT {{ d.unnest }}(items) AS item FROM {{ work("long_baskets") }}) AS entry GROUP BY item
) AS counted ON counted.item = i1
