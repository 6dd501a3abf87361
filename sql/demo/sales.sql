-- A row is an order line of the demo shop. A return is a credit note of its own, numbered R...
CREATE OR REPLACE TABLE {{ table }} AS
WITH purchases AS (
    SELECT *, 100000 + dense_rank() OVER (ORDER BY time, visit) AS number
    FROM {{ lines }}
),
entries AS (
    SELECT *, CAST(number AS TEXT) AS order_id, quantity AS units, time AS order_time
    FROM purchases
    UNION ALL
    SELECT *, CAST(number AS TEXT), 1, time
    FROM purchases
    WHERE scanned_twice
    UNION ALL
    SELECT *, 'R' || (100000 + row_number() OVER (ORDER BY returned_at, visit, product)), -quantity, returned_at
    FROM purchases
    WHERE returned
)
SELECT
    entry.order_id,
    product.item AS sku,
    product.description,
    CAST(entry.units AS INTEGER) AS quantity,
    CAST(product.price AS DECIMAL(8, 2)) AS unit_price,
    CASE WHEN entry.has_card THEN 'C' || (1001 + entry.customer) END AS customer_id,
    CAST(entry.order_time AS TIMESTAMP) AS order_time,
    product.category,
    {{ stores }}[entry.store + 1] AS store,
    CASE WHEN entry.online THEN 'online' ELSE 'in store' END AS channel
FROM entries AS entry
JOIN {{ products }} AS product USING (product)
ORDER BY order_time, order_id, sku, quantity
