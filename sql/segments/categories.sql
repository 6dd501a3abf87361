-- A row is one of the categories with the most spend.
SELECT category
FROM {{ work("net_values") }}
WHERE category IS NOT NULL
GROUP BY category
HAVING sum(value) > 0
ORDER BY sum(value) DESC, category
LIMIT {{ most }}
