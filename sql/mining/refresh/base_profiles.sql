-- A row is an itemset with its counts by basket size in the base.
CREATE OR REPLACE TEMP TABLE {{ work("base_profiles") }} AS
SELECT items, cells, counts
FROM (
    SELECT key, list(cell) AS cells, list(CAST(count AS BIGINT)) AS counts FROM {{ work("profiles") }} GROUP BY key
)
JOIN {{ work("sets") }} USING (key)
WHERE key <> 0
