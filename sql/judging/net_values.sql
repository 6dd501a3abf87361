-- A row is an item in a basket, with its value net of refunds; NULL if it has no price. Rare items only with `every_item`.
-- A category has the value of its products.
WITH net AS (
    SELECT
        basket.rowid AS basket, code.id AS item,
        {{ d.try_decimal("sum(CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END)", 6) }} AS value
    FROM (SELECT rowid AS purchase, * FROM {{ purchases }} WHERE bought) AS purchase
    JOIN {{ frequent.baskets.codes.table }} AS code USING (item_key)
    JOIN {{ frequent.baskets.table }} AS basket USING ({{ frequent.baskets.key | join }})
    LEFT JOIN {{ refunds }} USING (purchase)
{% if not (frequent.baskets.codes.ancestors or every_item) %}
    WHERE code.id IN (SELECT i1 FROM {{ frequent.table(1) }})
{% endif %}
    GROUP BY basket.rowid, code.id
)
SELECT * FROM net
{% if frequent.baskets.codes.ancestors %}
UNION ALL
SELECT basket, ancestor, {{ d.try_decimal("sum(value)", 6) }}
FROM net
JOIN (SELECT * FROM {{ frequent.baskets.codes.ancestors }} WHERE ancestor IN (SELECT i1 FROM {{ frequent.table(1) }})) AS placed USING (item)
GROUP BY basket, ancestor
{% endif %}
