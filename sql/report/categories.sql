{% import "sources/_columns.sql" as read %}
-- A row is an item with its commonest category.
SELECT item, first(category ORDER BY lines DESC, category) AS category
FROM (
    SELECT {{ read.id(item) }} AS item, {{ read.id(category) }} AS category, count(*) AS lines
    FROM {{ relation }} AS line
    GROUP BY 1, 2
) AS pair
WHERE item IS NOT NULL AND category IS NOT NULL
GROUP BY item
