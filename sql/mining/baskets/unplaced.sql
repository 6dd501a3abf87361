-- The row, if any, is the most sold of the products that are in no category, with their number and that of all.
SELECT code AS example, count(*) OVER () AS unplaced, products
FROM (SELECT id, code, lines, count(*) OVER () AS products FROM {{ codes }} WHERE kind = 'product') AS product
WHERE NOT EXISTS (SELECT 1 FROM {{ ancestors }} WHERE item = product.id)
ORDER BY lines DESC, code
LIMIT 1
