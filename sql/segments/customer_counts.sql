-- The one row counts the known customers, and those with a refund that matches no purchase.
SELECT count(*) AS customers, count(*) FILTER (WHERE unmatched > 0) AS with_unmatched
FROM {{ spending }}
