-- A row is a basket length, longest first.
SELECT len(items) AS length, count(*) AS baskets, sum(lines) AS lines
FROM {{ work("baskets") }}
GROUP BY length
ORDER BY length DESC
