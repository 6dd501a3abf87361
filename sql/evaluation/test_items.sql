{% from "db/_encoding.sql" import separator %}
{% set key = lines.basket_key | join %}
-- A row is an item of a held-out basket. In each basket of two products or more, a seeded draw hides one.
WITH placed AS (
    SELECT cart, code, kind = 'product'{% if fees %} AND code NOT IN ({{ fees | join }}){% endif %} AS product, md5(concat_ws({{ separator }}, {{ seed }}, {{ key }}, code)) AS draw
    FROM (SELECT rowid AS cart, {{ key }}, {{ d.unnest }}(items) AS id FROM {{ test.table }}) AS entry
    JOIN {{ test.items }} USING (id)
),
hidden AS (
    SELECT cart, min(draw) AS draw FROM placed WHERE product GROUP BY cart HAVING count(*) > 1
)
SELECT cart, code AS item, product AND hidden.cart IS NOT NULL AS in_trial, coalesce(placed.draw = hidden.draw, FALSE) AS hidden
FROM placed
LEFT JOIN hidden USING (cart)
