-- The one row is the size of the demo shop.
SELECT count(*) AS lines, count(DISTINCT order_id) AS orders, count(DISTINCT customer_id) AS customers
FROM {{ table }}
