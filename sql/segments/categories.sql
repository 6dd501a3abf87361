-- A row is one of the categories with the most spend.
SELECT category, sum(value) AS spend
FROM {{ net_values }}
WHERE category IS NOT NULL
GROUP BY category
HAVING sum(value) > 0
ORDER BY spend DESC, category
LIMIT {{ most }}
