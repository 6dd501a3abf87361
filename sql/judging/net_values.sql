-- A row is an item of a rule in a basket, with its value net of refunds; NULL if it has no price.
CREATE OR REPLACE TEMP TABLE {{ work("net_values") }} AS
SELECT
    basket.rowid AS basket, item,
    CAST(CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END AS DECIMAL(18, 4)) AS value
FROM (
    SELECT rowid AS sale, * FROM {{ work("sales") }} WHERE item IN (SELECT i1 FROM {{ work("level", 1) }})
) AS sale
JOIN {{ work("baskets") }} AS basket USING ({{ lines.basket_key | join }})
LEFT JOIN {{ work("refunded") }} USING (sale)
WHERE bought
