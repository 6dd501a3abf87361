-- A row is an item with its counts today.
SELECT id, CAST(sum(count) AS BIGINT) AS count, CAST(sum(partners) AS BIGINT) AS partners
FROM (
    SELECT id, count, partners FROM {{ base }}
    UNION ALL
    SELECT id, count, partners FROM {{ work("added_items") }}
    UNION ALL
    SELECT id, -count, -partners FROM {{ work("removed_items") }}
)
WHERE id IN (SELECT id FROM {{ work("codes") }})
GROUP BY id
HAVING sum(count) > 0
