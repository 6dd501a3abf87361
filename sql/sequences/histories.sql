{% from "sequences/_time.sql" import tie_break %}

{% macro end_of_data(visits, stray_after) %}
-- The one row has the last time of sale, stray dates aside.
WITH daily AS (
    SELECT CAST(time AS DATE) AS day, max(time) AS time, count(*) AS baskets
    FROM {{ visits.by_key }}
    WHERE time IS NOT NULL
    GROUP BY 1
),
bulk AS (
    SELECT min(day) AS last_day
    FROM (SELECT day, sum(baskets) OVER (ORDER BY day) AS so_far FROM daily) AS running
    WHERE 100 * so_far >= 99 * (SELECT sum(baskets) FROM daily)
)
SELECT max(time) AS time FROM daily CROSS JOIN bulk WHERE {{ d.days_between("last_day", "day") }} <= {{ stray_after }}
{% endmacro %}

{% macro in_order(baskets, visits, end) %}
{% set key = visits.key | join %}
-- A row is a visit of a known customer. One without a usable time comes before their others.
WITH dated AS (
    SELECT
        basket.rowid AS basket, {{ key }}, customer AS customer_key,
        CASE WHEN {% if end %}time <= {{ end }}{% else %}FALSE{% endif %} THEN time END AS time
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
