-- The one row has the lowest count at which this level and all above it cannot hold more than {{ allowed }} itemsets.
-- The r-th commonest of a group of siblings can be joined with the r - 1 before it, in at most ways[r] ways.
WITH ranked AS (
    SELECT count, row_number() OVER (PARTITION BY s{{ size }} ORDER BY count DESC) AS rank
    FROM {{ level }}
),
by_count AS (
    SELECT count, sum(coalesce({{ d.at(d.array(*ways), "rank") }}, {{ allowed + 1 }})) AS itemsets FROM ranked GROUP BY count
),
running AS (
    SELECT count, sum(itemsets) OVER (ORDER BY count DESC) AS itemsets FROM by_count
)
SELECT max(count) + 1 FROM running WHERE itemsets > {{ allowed }}
