{% import "sources/_columns.sql" as read %}
-- A row is a basket id that several stores use.
SELECT {{ read.id(basket) }} AS basket
FROM (
    SELECT {{ basket.name | id }}
    FROM {{ source.relation }} AS line
    GROUP BY {{ basket.name | id }}
    HAVING min({{ read.raw(store, "line") }}) <> max({{ read.raw(store, "line") }})
) AS line
WHERE {{ read.id(basket) }} IS NOT NULL
ORDER BY 1
LIMIT 1
