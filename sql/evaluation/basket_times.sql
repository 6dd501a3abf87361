{% from "db/_encoding.sql" import separator %}
{% from "lines/_purchase.sql" import is_bought %}
{% set key = lines.basket_key | join %}
-- A row is a basket, with the time of its first purchase and its place in a seeded shuffle.
WITH bought AS (
    SELECT {{ key }}, {% if lines.roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS time
    FROM {{ lines.relation }} AS line
    WHERE has_basket AND item IS NOT NULL
    GROUP BY {{ key }}, item
    HAVING {{ is_bought(lines.roles) }}
)
SELECT {{ key }}, min(time) AS time, md5(concat_ws({{ separator }}, {{ seed }}, {{ key }})) AS draw
FROM bought
GROUP BY {{ key }}
