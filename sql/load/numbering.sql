{# Finds baskets that have no ids among those that a table has numbered. #}

{% macro baskets(lines) %}
-- A row is a numbered basket, with a hash of its items.
SELECT TRY_CAST(basket_id AS BIGINT) AS number, sum(hash(CAST(item AS TEXT))) AS content
FROM {{ lines }}
WHERE TRY_CAST(basket_id AS BIGINT) IS NOT NULL
GROUP BY ALL
{% endmacro %}

{% macro last_number(baskets) %}
-- The one row is the highest number of a basket.
SELECT coalesce(max(number), 0) FROM {{ baskets }}
{% endmacro %}

{% macro starts(stored, opening) %}
-- A row is a number at which a file might start, and how many of its first baskets then equal the table's.
SELECT stored.number - opening.number AS start, count(*) AS equal, count(DISTINCT content) AS kinds
FROM {{ stored }} AS stored JOIN ({{ baskets(opening) }}) AS opening USING (content)
GROUP BY start
ORDER BY equal DESC, start
LIMIT 10000
{% endmacro %}
