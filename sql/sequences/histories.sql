{% from "sequences/_time.sql" import tie_break %}

{% macro end_of_data(visits) %}
-- The one row has the last time of sale.
SELECT max(time) AS time FROM {{ visits.by_key }}
{% endmacro %}

{% macro in_order(baskets, visits) %}
{% set key = visits.key | join %}
-- A row is a visit of a known customer. One without a time comes before their others.
WITH dated AS (
    SELECT
        basket.rowid AS basket, {{ key }}, customer AS customer_key, time
    FROM {{ baskets.table }} AS basket
    JOIN {{ visits.by_key }} AS visit USING ({{ key }})
    WHERE customer IS NOT NULL
),
customer AS (
    SELECT customer_key, CAST(row_number() OVER (ORDER BY customer_key) AS INTEGER) AS customer, count(*) AS visits
    FROM dated
    GROUP BY customer_key
),
ordered AS (
    SELECT *, row_number() OVER (PARTITION BY customer ORDER BY time NULLS FIRST, {{ tie_break(visits.key) }}) AS visit
    FROM dated
    JOIN customer USING (customer_key)
)
SELECT customer, customer_key, visit, visits, time, CAST(time AS DATE) AS day, items, products
FROM {{ baskets.table }} AS listed
JOIN ordered ON ordered.basket = listed.rowid
{% endmacro %}
