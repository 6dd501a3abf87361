{% from "recommend/_bought.sql" import bought %}
{% set key = lines.basket_key | join %}
-- A row is a basket, with the time of its first purchase and its place in a seeded shuffle.
CREATE OR REPLACE TEMP TABLE {{ work("basket_times") }} AS
SELECT
    {{ key }},
    {% if lines.roles.time %}min(time){% else %}CAST(NULL AS TIMESTAMP){% endif %} AS time,
    md5(concat_ws(chr(31), {{ seed }}, {{ key }})) AS draw
FROM {{ bought(lines, "min(time) AS time" if lines.roles.time else none) }} AS purchase
GROUP BY {{ key }}
