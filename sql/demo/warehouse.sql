{# The demo's sales, split as a warehouse holds them. #}

{% macro orders(table, sales) %}
-- A row is an order or a credit note of the demo shop.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT DISTINCT order_id, customer_id, order_time, store, channel
FROM {{ sales }}
ORDER BY order_time, order_id
{% endmacro %}

{% macro order_lines(table, sales) %}
-- A row is an order line of the demo shop, with only what belongs to the line.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT order_id, sku, quantity, unit_price
FROM {{ sales }}
ORDER BY order_time, order_id, sku, quantity
{% endmacro %}
