-- A row is a basket length, longest first.
SELECT {{ d.len }}(items) AS length, count(*) AS baskets, sum(products) AS products, sum(lines) AS lines
FROM {{ baskets.table }}
GROUP BY length
ORDER BY length DESC
