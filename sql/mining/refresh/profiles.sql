{% from "judging/_sets.sql" import stratum %}
-- A row counts today's baskets of one cell that hold an itemset, as in judging/profiles.sql.
CREATE OR REPLACE TEMP TABLE {{ work("profiles") }} AS
WITH cell AS MATERIALIZED (
    SELECT {{ stratum("products") }} AS cell, CAST(sum(baskets) AS DOUBLE) AS count, sum(products * baskets) / sum(baskets) AS size
    FROM (SELECT products, count(*) AS baskets FROM {{ work("baskets") }} GROUP BY products)
    GROUP BY 1
)
SELECT key, cell, counted.count, size
FROM (SELECT key, cell, sum(count) AS count FROM {{ work("profile_parts") }} GROUP BY key, cell HAVING sum(count) > 0) AS counted
JOIN cell USING (cell)
UNION ALL
SELECT 0, cell, count, size FROM cell
