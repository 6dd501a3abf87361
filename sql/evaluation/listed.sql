{% macro times(basket_times) %}
-- The one row counts the baskets, and those with a time.
SELECT count(*) AS baskets, count(time) AS timed FROM {{ basket_times }}
{% endmacro %}

{% macro products(recommender) %}
-- The one row counts the products that may be recommended, and those that some rule starts from.
SELECT count(*) AS products, count(lhs) AS products_with_rules
FROM (
{{ recommender.items }}
) AS item
LEFT JOIN (
    SELECT DISTINCT lhs FROM (
{{ recommender.rules }}
    ) AS rule
) AS side ON lhs = item
WHERE kind = 'product' AND NOT excluded
{% endmacro %}

{% macro scores(rows) %}
-- A row is a task with its scores, as it is stored.
{% for row in rows %}
SELECT
{% for column, value in row.items() %}
    CAST({{ value }} AS {% if value is string %}{{ d.text }}{% elif column == "cases" %}BIGINT{% else %}{{ d.double }}{% endif %}) AS {{ column | id }}{% if not loop.last %},{% endif +%}
{% endfor %}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
{% endmacro %}
