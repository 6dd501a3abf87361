{# Questions about one column. `values` has a row for each of its spellings: value, cells. #}
{% import "load/_cells.sql" as cell %}

{% macro values_of(spellings, position, no_value) %}
(SELECT value, cells FROM {{ spellings }} WHERE position = {{ position }} AND NOT {{ cell.is_among("value" | sql, no_value) }})
{% endmacro %}

{% macro may_skip(spellings, first_name, total) %}
-- The one row says whether the first column has a cell that a blank row, a header or a totals row would have.
SELECT count(*) > 0
FROM {{ spellings }}
WHERE position = 0 AND (value IS NULL OR lower(value) = lower({{ first_name }}) OR regexp_full_match(value, {{ total }}))
{% endmacro %}

{% macro matching(values, pattern) %}
-- The one row lists values that match a pattern, or is NULL.
SELECT min(value, 1000) FROM {{ values }} WHERE regexp_full_match(value, {{ pattern }})
{% endmacro %}

{% macro all_match(values, pattern) %}
-- The one row says whether a column has values, and all match a pattern.
SELECT coalesce(bool_and(regexp_full_match(value, {{ pattern }})), false) FROM {{ values }}
{% endmacro %}

{% macro lists(values, pattern) %}
-- The one row counts the cells that are flat lists and those that are not, with examples of those.
WITH judged AS (
    SELECT *, regexp_full_match(value, {{ pattern }}) AND NOT regexp_matches(value, '^.\s*(["''][^"'']*["'']\s*:|[\[{])') AS is_list
    FROM {{ values }}
)
SELECT
    coalesce(sum(cells) FILTER (is_list), 0) AS lists,
    coalesce(sum(cells) FILTER (NOT is_list), 0) AS others,
    min(value, 1000) FILTER (NOT is_list) AS examples
FROM judged
{% endmacro %}

{% macro lookalikes(values, typographic, plain) %}
-- A row is two items that differ only in a final period, typographic punctuation or the width of characters.
SELECT [min(value), max(value)] AS spellings
FROM {{ values }}
GROUP BY rtrim(CASE WHEN strlen(value) = length(value) THEN value ELSE translate(value, {{ typographic }}, {{ plain }}) END, '.')
HAVING min(value) <> max(value)
ORDER BY spellings
LIMIT 1
{% endmacro %}

{% macro all_between(values, least, most) %}
-- The one row says whether every value of a column is a number in a range.
SELECT bool_and(coalesce(TRY_CAST(replace(value, ',', '.') AS DOUBLE) BETWEEN {{ least }} AND {{ most }}, false))
FROM {{ values }}
{% endmacro %}

{% macro date_shapes(values, most) %}
-- The one row lists a value of each shape in a column, commonest first: 3/4/2024 and 5/6/2023 have one shape.
SELECT list(example ORDER BY cells DESC, example)
FROM (
    SELECT min(value) AS example, sum(cells) AS cells
    FROM {{ values }}
    GROUP BY replace(replace(replace(replace(replace(replace(replace(replace(replace(
        value, '1', '0'), '2', '0'), '3', '0'), '4', '0'), '5', '0'), '6', '0'), '7', '0'), '8', '0'), '9', '0')
    ORDER BY cells DESC
    LIMIT {{ most }}
)
{% endmacro %}

{% macro try_dates(values, reading) %}
-- The one row says how a column fares under one reading of its dates.
WITH read AS (
    SELECT value, cells, {{ cell.moment("value" | sql, reading) }} AS moment FROM {{ values }}
),
judged AS (
    -- strptime takes the words "epoch" and "infinity", and 24 for the year 24.
    SELECT *, coalesce(moment BETWEEN '1000-01-01' AND '9999-12-31 23:59:59.999999', false) AND lower(value) <> 'epoch' AS is_read FROM read
)
SELECT
    min(value, 1000) FILTER (NOT is_read) AS unreadable,
    coalesce(sum(cells) FILTER (NOT is_read), 0) AS unreadable_cells,
    coalesce(bool_or(moment <> CAST(moment AS DATE)), false) AS has_clock,
    max(moment) FILTER (is_read) - min(moment) FILTER (is_read) AS span,
    coalesce(bool_and(TRY_CAST(value AS TIMESTAMP) IS NOT DISTINCT FROM moment), false) AS is_iso
FROM judged
{% endmacro %}
