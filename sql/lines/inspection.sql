{% from "lines/_purchase.sql" import is_bought %}
{% set roles, key = lines.roles, lines.basket_key | join %}
-- The one row counts the lines by what becomes of them, and what they add up to.
WITH entries AS (
    SELECT
        {{ key }}, has_basket, item, count(*) AS line_count,
        {{ "count(quantity)" | sql if roles.quantity else "count(*)" | sql }} AS with_quantity,
        {{ "min(customer)" | sql if roles.customer else d.exact_text("NULL") }} AS customer,
        {% if roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS sold_at,
        coalesce({{ is_bought(roles) }}, FALSE) AS bought
    FROM {{ lines.relation }} AS line
    GROUP BY {{ key }}, has_basket, item
),
usable AS (
    SELECT * FROM entries WHERE has_basket AND item IS NOT NULL
),
baskets AS (
    SELECT min(customer) AS customer, min(sold_at) AS sold_at FROM usable WHERE bought GROUP BY {{ key }}
)
SELECT
    (SELECT CAST(coalesce(sum(line_count), 0) AS BIGINT) FROM entries) AS line_count,
    (SELECT sum(line_count) FROM entries WHERE NOT has_basket) AS no_basket,
    (SELECT sum(line_count) FROM entries WHERE has_basket AND item IS NULL) AS no_item,
    (SELECT sum(line_count - with_quantity) FROM usable) AS no_quantity,
    (SELECT sum(with_quantity) FROM usable WHERE NOT bought) AS returned,
    (SELECT sum(with_quantity - 1) FROM usable WHERE bought) AS repeated,
    (SELECT count(DISTINCT item) FROM usable WHERE bought) AS items,
    totals.*
FROM (
    SELECT
        count(*) AS baskets, count(DISTINCT customer) AS customers, count(customer) AS baskets_with_customer,
        CAST(min(sold_at) AS DATE) AS first_day, CAST(max(sold_at) AS DATE) AS last_day
    FROM baskets
) AS totals
