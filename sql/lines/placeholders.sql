{% macro customers(lines, names) %}
-- A row is a customer id that may stand for "unknown": by its name, or as it has a tenth of the lines and five times as
-- many as the average of the others.
WITH counted AS (
    SELECT customer, count(*) AS line_count FROM {{ lines }} AS line WHERE customer IS NOT NULL GROUP BY customer
),
everyone AS (
    SELECT
        count(*) AS customers, {{ d.as_double("sum(line_count)") }} AS all_lines,
        count(CASE WHEN {{ d.matches("customer", "'[0-9@]'") }} THEN 1 END) AS codes
    FROM counted
)
SELECT
    customer, line_count, 10 * codes >= 9 * customers AS among_codes,
    line_count * (customers - 1) > 30 * (all_lines - line_count) AS is_far_out
FROM counted
CROSS JOIN everyone
WHERE lower(customer) IN ({{ names | join }})
    OR (10 * line_count >= all_lines AND line_count * (customers - 1) > 5 * (all_lines - line_count))
{% endmacro %}

{% macro days(lines) %}
-- A row is a day with its number of lines.
SELECT CAST(time AS DATE) AS day, count(*) AS line_count
FROM {{ lines }} AS line
WHERE time IS NOT NULL
GROUP BY 1
ORDER BY 1
{% endmacro %}
