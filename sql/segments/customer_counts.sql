-- The one row counts the known customers, and those with a refund that matches no purchase.
SELECT count(DISTINCT customer) AS customers, count(DISTINCT customer) FILTER (WHERE unmatched > 0) AS with_unmatched
FROM {{ net_values }}
