{# What tells a column of products from a column of people. `value` is a column of the lines, as text. #}

{% macro line_count(lines) %}
-- The one row counts the lines.
SELECT count(*) AS lines FROM {{ lines }} AS line
{% endmacro %}

{% macro sample(lines, key, columns, one_in) %}
-- A row is a line of an even sample of whole baskets.
SELECT {{ (key + columns) | join }}
FROM {{ lines }} AS line
WHERE {% if one_in > 1 %}{{ d.hash(key | join) }} % {{ one_in }} = 0 AND {% endif %}has_basket
{% endmacro %}

{% macro varies(sample, key, value) %}
-- The one row is the share that have several values, of the baskets with several lines.
SELECT {{ d.ratio("count(CASE WHEN lowest <> highest THEN 1 END)", "nullif(count(*), 0)") }} AS share
FROM (
    SELECT min({{ value }}) AS lowest, max({{ value }}) AS highest
    FROM {{ sample }} AS line
    GROUP BY {{ key | join }}
    HAVING count({{ value }}) > 1
) AS basket
{% endmacro %}

{% macro follows_item(sample, value) %}
-- The one row is the share of lines that repeat their item's commonest value. An item's first line proves nothing.
WITH pair AS (
    SELECT item, count(*) AS lines FROM {{ sample }} AS line WHERE {{ value }} IS NOT NULL GROUP BY item, {{ value }}
)
SELECT {{ d.ratio("sum(agreeing)", "nullif(sum(further), 0)") }} AS share
FROM (SELECT max(lines) - 1 AS agreeing, sum(lines) - 1 AS further FROM pair GROUP BY item) AS by_item
{% endmacro %}

{% macro ids(sample, value, prefix, most) %}
-- A row is a value that is also a customer's id. Numbers and very short codes meet by chance.
WITH customer AS (
{{ customers(sample) }}
),
by_value AS (
    SELECT {{ value }} AS value, count(*) AS lines FROM {{ sample }} AS line GROUP BY {{ value }}
)
SELECT DISTINCT value, lines
FROM by_value
JOIN customer ON {{ is_id(prefix) }}
WHERE length(customer.customer) > 2 AND {{ d.matches("customer.customer", "'[^0-9 .]'") }}
ORDER BY value
LIMIT {{ most }}
{% endmacro %}

{% macro is_id(prefix) %}
{%- set written %}{{ prefix }} || trim(customer.customer){% endset -%}
{{ d.lower("trim(value)") }} = {{ d.lower(written) }}
{%- endmacro %}

{% macro customers(lines) %}
-- A row is a customer.
SELECT DISTINCT customer FROM {{ lines }} AS line WHERE customer IS NOT NULL
{% endmacro %}

{% macro by_value(lines, value) %}
-- A row is a value, with the known customers who have it and their lines.
SELECT value, count(*) AS customers, sum(lines) AS lines
FROM (
    SELECT {{ value }} AS value, count(*) AS lines
    FROM {{ lines }} AS line
    WHERE {{ value }} IS NOT NULL AND customer IS NOT NULL
    GROUP BY {{ value }}, customer
) AS held
GROUP BY value
{% endmacro %}

{% macro spread(by_value, many) %}
-- A row is the values that one number of customers have; the last row, those of `many` or more.
SELECT customers, count(*) AS value_count, CAST(sum(lines) AS BIGINT) AS lines
FROM (SELECT least(customers, {{ many }}) AS customers, lines FROM {{ by_value }} AS held) AS capped
GROUP BY customers
{% endmacro %}

{% macro common(by_value, customers, prefix, many, most) %}
-- A row is one of the values that most customers have, with the customer whose id it is, if any.
SELECT value, customer.customer
FROM (
    SELECT value FROM {{ by_value }} AS held WHERE customers >= {{ many }} ORDER BY customers DESC, value LIMIT {{ most }}
) AS common
LEFT JOIN {{ customers }} AS customer ON {{ is_id(prefix) }}
{% endmacro %}
