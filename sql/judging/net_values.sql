-- A row is a frequent item in a basket, with its value net of refunds; NULL if it has no price.
-- A category has the value of its products.
CREATE OR REPLACE TEMP TABLE {{ work("net_values") }} AS
WITH net AS (
    SELECT
        basket.rowid AS basket, item,
        {{ d.try_decimal("CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END", 4) }} AS value
    FROM (SELECT rowid AS sale, * FROM {{ work("sales") }} WHERE bought) AS sale
    JOIN {{ work("baskets") }} AS basket USING ({{ lines.basket_key | join }})
    LEFT JOIN {{ work("refunded") }} USING (sale)
)
SELECT *
FROM (
    SELECT * FROM net
{% if lines.hierarchy %}
    UNION ALL
    SELECT basket, ancestor, sum(value) FROM net JOIN {{ work("ancestors") }} USING (item) GROUP BY basket, ancestor
{% endif %}
) AS valued
WHERE item IN (SELECT i1 FROM {{ work("level", 1) }})
