{% from "mining/invoices/netting.sql" import added_value %}
{% set baskets, key = frequent.baskets, frequent.baskets.key | join %}
{% macro entries(condition) %}SELECT basket, {{ d.side_by_side("line_ids", "line_values", "item", "value") }} FROM plain WHERE {{ condition | sql }}{% endmacro %}
-- A row is an item in a basket, with its value net of refunds; NULL if it has no price. Rare items only with `every_item`.
-- A category has the value of its products.
WITH netted AS {{ d.materialized }} (
    SELECT basket.rowid AS basket, code.id AS item, {{ added_value() }} AS value
    FROM (SELECT rowid AS purchase, * FROM {{ purchases.netted }} WHERE bought) AS purchase
    JOIN {{ baskets.codes.table }} AS code USING (item_key)
    JOIN {{ baskets.table }} AS basket USING ({{ key }})
    LEFT JOIN {{ refunds }} USING (purchase)
),
-- Most baskets have one line for each item and no refund, and need no sum.
plain AS {{ d.inlined }} (
    SELECT basket.rowid AS basket, line_ids, line_values, basket.products = basket.lines AND refunded.basket IS NULL AS is_final
    FROM (SELECT {{ key }}, line_ids, line_values FROM {{ purchases.invoices.table }} WHERE is_plain) AS invoice
    JOIN {{ baskets.table }} AS basket USING ({{ key }})
    LEFT JOIN (SELECT DISTINCT basket FROM netted) AS refunded ON refunded.basket = basket.rowid
),
net AS (
    SELECT *
    FROM (
        {{ entries("is_final") }}
        UNION ALL
        SELECT basket, item, {{ d.try_decimal("sum(value)", 6) }}
        FROM ({{ entries("NOT is_final") }} UNION ALL SELECT * FROM netted) AS part
        GROUP BY basket, item
    ) AS entry
{% if not (baskets.codes.ancestors or every_item) %}
    WHERE item IN (SELECT i1 FROM {{ frequent.table(1) }})
{% endif %}
)
SELECT * FROM net
{% if baskets.codes.ancestors %}
UNION ALL
SELECT basket, ancestor, {{ d.try_decimal("sum(value)", 6) }}
FROM net
JOIN (SELECT * FROM {{ baskets.codes.ancestors }} WHERE ancestor IN (SELECT i1 FROM {{ frequent.table(1) }})) AS placed USING (item)
GROUP BY basket, ancestor
{% endif %}
