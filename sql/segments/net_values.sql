-- A row is a customer (and a category, if there are any), with the value of their purchases net of refunds.
-- A refund is set against the customer's earlier purchases of the item. What exceeds them is unmatched, and
-- is the lowest point below zero that the running balance of the item reaches.
CREATE OR REPLACE TEMP TABLE {{ work("net_values") }} AS
WITH balances AS (
    SELECT
        customer,
        item,
        sum(value) OVER (
            PARTITION BY customer, item
            -- Where dates do not tell, purchases come first.
            ORDER BY sold_at IS NULL AND value < 0, sold_at NULLS FIRST, value DESC
            ROWS UNBOUNDED PRECEDING
        ) AS balance
    FROM {{ work("purchases") }}
    WHERE (customer, item) IN (SELECT customer, item FROM {{ work("purchases") }} WHERE value < 0)
),

shortfalls AS (
    SELECT customer, item, -min(balance) AS unmatched
    FROM balances
    GROUP BY customer, item
    HAVING min(balance) < 0
),

items AS (
    SELECT
        customer,
        item,
{% if "category" in extra %}
        coalesce(min(category) FILTER (WHERE value >= 0), min(category)) AS category,
{% endif %}
        sum(value) AS value,
        sum(CASE WHEN value < 0 THEN -value ELSE 0 END) AS refunded
    FROM {{ work("purchases") }}
    GROUP BY customer, item
)

SELECT
    customer,
{% if "category" in extra %}
    category,
{% endif %}
    sum(value + coalesce(unmatched, 0)) AS value,
    sum(refunded) AS refunded,
    sum(coalesce(unmatched, 0)) AS unmatched
FROM items
LEFT JOIN shortfalls USING (customer, item)
GROUP BY customer{% if "category" in extra %}, category{% endif %}
