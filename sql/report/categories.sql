{% import "lines/_columns.sql" as read %}
-- A row is an item with its commonest category.
WITH pair AS (
    SELECT {{ read.id(item) }} AS item, {{ read.id(category) }} AS category, count(*) AS lines
    FROM {{ relation }} AS line
    GROUP BY 1, 2
)
SELECT item, category
FROM (
    SELECT *, row_number() OVER (PARTITION BY item ORDER BY lines DESC, category) AS choice
    FROM pair
    WHERE item IS NOT NULL AND category IS NOT NULL
) AS ranked
WHERE choice = 1
