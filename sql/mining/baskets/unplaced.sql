-- The row, if any, is the most sold of the products that are in no category, with their number and that of all.
WITH product AS (
    SELECT id, code, lines FROM {{ codes }} WHERE kind = 'product'
),
unplaced AS (
    SELECT code, lines FROM product WHERE NOT EXISTS (SELECT 1 FROM {{ ancestors }} WHERE item = product.id)
)
SELECT code AS example, (SELECT count(*) FROM unplaced) AS unplaced, (SELECT count(*) FROM product) AS products
FROM unplaced
ORDER BY lines DESC, code
LIMIT 1
