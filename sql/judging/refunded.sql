-- A row is a purchase with the part of it that was refunded later. A refund is set against the customer's latest
-- earlier purchases of the item: what is left of one is the lowest later balance, less the balance before it.
CREATE OR REPLACE TEMP TABLE {{ work("refunded") }} AS
{% if lines.roles.customer %}
WITH balances AS (
    SELECT
        sale.rowid AS sale, customer, item, value,
        sum(value) OVER in_time AS balance,
        row_number() OVER in_time AS position
    FROM {{ work("sales") }} AS sale
    JOIN (SELECT DISTINCT customer, item FROM {{ work("sales") }} WHERE value < 0) AS returned USING (customer, item)
    WHERE value IS NOT NULL
    WINDOW in_time AS (
        PARTITION BY customer, item
        -- Where dates do not tell, purchases come first.
        ORDER BY sold_at IS NULL AND value < 0, sold_at NULLS FIRST, value < 0, {{ lines.basket_key | join }}
    )
),
lowest AS (
    SELECT *, min(balance) OVER (PARTITION BY customer, item ORDER BY position DESC ROWS UNBOUNDED PRECEDING) AS lowest
    FROM balances
)
SELECT sale, least(value, balance - lowest) AS refunded
FROM lowest
WHERE value > 0 AND lowest < balance
{% else %}
SELECT rowid AS sale, value AS refunded FROM {{ work("sales") }} WHERE FALSE
{% endif %}
