{% import "lines/_columns.sql" as read %}
-- The one row counts the lines whose value is not their quantity times their price, beyond what rounding explains.
SELECT count(*)
FROM (
    SELECT {{ read.money(amount) }} AS amount, {{ read.money(price) }} AS price, {{ read.money(quantity) if quantity else 1 }} AS quantity
    FROM {{ source.relation }} AS line
) AS line
WHERE abs(amount - price * quantity) > 0.005 * (1 + abs(quantity)) + 1e-9
