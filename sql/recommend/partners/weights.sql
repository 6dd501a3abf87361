{% from "sequences/_time.sql" import age, decayed, tie_break %}
{% set age = "least(greatest(coalesce(%s, %d), 0), %d)" % (age("time", end), half_life, 8 * half_life) if end else "0" %}
-- A row is a basket with its weight. Those of most weight for their size choose the partners, as far as the budget goes.
WITH weighed AS (
    SELECT
        basket.rowid AS basket, {{ key | join }}, CAST(products AS BIGINT) AS products,
        {{ decayed(age, half_life, "1 / sqrt(%s)" % d.as_double("products")) }} AS weight
    FROM {{ baskets.table }} AS basket
{% if end %}
    JOIN {{ visits.by_key }} AS visit USING ({{ key | join }})
{% endif %}
)
SELECT
    basket, CAST(weight AS INTEGER) AS weight,
    sum(products * (products - 1)) OVER (ORDER BY {{ d.ratio("weight", "products") }} DESC, {{ tie_break(key) }} ROWS UNBOUNDED PRECEDING) <= {{ 2 * budget }} AS chooses
FROM weighed
