{% from "mining/invoices/netting.sql" import added_value %}
-- A row is a part of what a customer's purchases in one category are worth, net of refunds.
WITH netted AS (
    SELECT
        customer,
{% if "category" in extra %}
        coalesce(min(category) FILTER (WHERE bought), min(category)) AS category,
{% endif %}
        sum(coalesce({{ added_value() }}, 0)) AS value,
        sum(CASE WHEN value < 0 THEN -value ELSE -coalesce(refunded, 0) END) AS unmatched
    FROM (SELECT rowid AS purchase, * FROM {{ purchases.netted }}) AS purchase
{% if not category_varies %}
    JOIN {{ items }} AS item USING (item_key)
{% endif %}
    LEFT JOIN {{ refunds }} USING (purchase)
    GROUP BY customer, item_key
),
{% if "category" in extra %}
plain AS (
    SELECT customer, category_id, sum(value) AS value
    FROM (
        SELECT customer, {{ d.side_by_side("line_ids", "line_values", "id", "value") }}
        FROM {{ purchases.invoices.table }}
        WHERE is_plain
    ) AS entry
    JOIN (SELECT id, category_id FROM {{ items }} WHERE id IS NOT NULL) AS item USING (id)
    GROUP BY customer, category_id
)
SELECT customer, category, value, 0 AS unmatched
FROM plain
JOIN (SELECT DISTINCT category_id, category FROM {{ items }}) AS named USING (category_id)
{% else %}
plain AS (
    SELECT customer, sum(value) AS value FROM {{ purchases.invoices.table }} WHERE is_plain GROUP BY customer
)
SELECT customer, value, 0 AS unmatched FROM plain
{% endif %}
UNION ALL
SELECT * FROM netted
