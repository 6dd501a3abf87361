{% import "lines/_columns.sql" as read %}

{% macro against_price(relation, quantity, price, amount) %}
-- The one row counts the lines, and those whose value is below or above their quantity times their price, beyond rounding.
SELECT
    count(*) AS line_count,
    count(CASE WHEN abs(amount) > abs(price * quantity) + rounding THEN 1 END) AS above,
    count(CASE WHEN abs(amount - price * quantity) > rounding THEN 1 END) AS differing
FROM (
    SELECT *, 0.005 * (1 + abs(quantity)) + 1e-9 AS rounding
    FROM (
        SELECT {{ read.money(amount) }} AS amount, {{ read.money(price) }} AS price, {{ read.money(quantity) if quantity else 1 }} AS quantity
        FROM {{ relation }} AS line
    ) AS line
) AS line
{% endmacro %}

{% macro spread(relation, item, quantity, money, other_price) %}
-- The one row sums the squared logarithms by which a column strays from the item's usual price, if it is read as the
-- price of a unit, and if it is read as the value of the line. The usual price is another column, or else the mean.
WITH logs AS (
    SELECT item, ln(money) AS of_unit, ln(money / quantity) AS of_line, ln(other_price) AS usual
    FROM (
        SELECT
            {{ read.key(item) }} AS item, {{ read.money(money) }} AS money, {{ read.money(quantity) }} AS quantity,
            {{ read.money(other_price) if other_price else d.as_double(1) }} AS other_price
        FROM {{ relation }} AS line
    ) AS line
    WHERE money > 0 AND quantity > 0 AND other_price > 0
),
items AS (
{% if other_price %}
    SELECT power(of_unit - usual, 2) AS of_unit, power(of_line - usual, 2) AS of_line, 10 AS repeats FROM logs
{% else %}
    SELECT count(*) * var_pop(of_unit) AS of_unit, count(*) * var_pop(of_line) AS of_line, count(*) - 1 AS repeats
    FROM logs
    GROUP BY item
{% endif %}
)
SELECT coalesce(sum(of_unit), 0) AS as_price, coalesce(sum(of_line), 0) AS as_amount, coalesce(sum(repeats), 0) AS repeats
FROM items
{% endmacro %}
