-- A row is a purchase with the part of it that was refunded later. A refund is set against the customer's latest
-- earlier purchases of the item. So a purchase is refunded by as much as the running balance later falls below it.
{% if lines.roles.customer %}
WITH balances AS (
    SELECT
        purchase.rowid AS purchase, customer, item_key, value,
        sum(value) OVER in_time AS balance,
        row_number() OVER in_time AS position
    FROM {{ purchases }} AS purchase
    JOIN (SELECT DISTINCT customer, item_key FROM {{ purchases }} WHERE value < 0) AS returned USING (customer, item_key)
    WHERE value IS NOT NULL
    WINDOW in_time AS (
        PARTITION BY customer, item_key
        -- Where dates do not tell, purchases come first.
        ORDER BY sold_at IS NULL AND value < 0, sold_at NULLS FIRST, value < 0, {{ lines.basket_key | join }}
    )
),
lowest AS (
    SELECT *, min(balance) OVER (PARTITION BY customer, item_key ORDER BY position DESC ROWS UNBOUNDED PRECEDING) AS lowest
    FROM balances
)
SELECT purchase, least(value, balance - lowest) AS refunded
FROM lowest
WHERE value > 0 AND lowest < balance
{% else %}
SELECT rowid AS purchase, value AS refunded FROM {{ purchases }} WHERE FALSE
{% endif %}
