-- The one row says how the first file that shows it spells the ids of a column; NULL where none does.
{% import "load/_cells.sql" as cell with context %}
WITH ids AS (
{% if spellings %}
    SELECT 0 AS part, value FROM {{ spellings }} WHERE position = {{ position }}
{% else %}
    SELECT part, {{ cell.tidy("raw" | sql) }} AS value FROM (SELECT DISTINCT part, c{{ position }} AS raw FROM {{ cells }})
{% endif %}
),
files AS (
    SELECT
        part,
        bool_or(regexp_full_match(value, '\d+\.0+')) AS has_point_zero,
        bool_or(regexp_full_match(value, '\d+\.\d*[1-9]\d*')) AS has_fraction,
        bool_or({{ cell.is_among("value" | sql, no_id) }}) AS has_na,
        bool_and(regexp_full_match(value, '\d+(\.0+)?')) FILTER (NOT {{ cell.is_among("value" | sql, no_id) }}) AS are_numbers
    FROM ids
    GROUP BY part
)
SELECT
    arg_min(NOT has_fraction, part) FILTER (has_point_zero OR has_fraction) AS drops_point_zero,
    arg_min(coalesce(are_numbers, false), part) FILTER (has_na) AS na_is_empty
FROM files
