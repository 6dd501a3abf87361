-- The one row totals the refunds of known customers.
SELECT
    count(DISTINCT customer) AS customers,
    coalesce(sum(refunded), 0) AS refunded,
    coalesce(sum(unmatched), 0) AS unmatched,
    count(DISTINCT customer) FILTER (WHERE unmatched > 0) AS customers_with_unmatched
FROM {{ work("net_values") }}
