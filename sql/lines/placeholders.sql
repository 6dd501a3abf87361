{% macro customers(lines, names) %}
-- A row is a customer id that may stand for "unknown", with its number of lines.
SELECT customer, count(*) AS line_count
FROM {{ lines }} AS line
WHERE length(customer) <= {{ names | map("length") | max }} AND lower(customer) IN ({{ names | join }})
GROUP BY customer
{% endmacro %}

{% macro all_customers(lines) %}
-- The one row counts the lines that have a customer, and the customers.
SELECT count(customer) AS line_count, count(DISTINCT customer) AS customers
FROM {{ lines }} AS line
{% endmacro %}

{% macro days(lines) %}
-- A row is a day with its number of lines.
SELECT CAST(time AS DATE) AS day, count(*) AS line_count
FROM {{ lines }} AS line
WHERE time IS NOT NULL
GROUP BY 1
ORDER BY 1
{% endmacro %}
