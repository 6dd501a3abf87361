-- A row is a column that may hold numbers: which decimal mark its values allow, with examples of each case.
{% import "load/_cells.sql" as cell with context %}
{% import "load/_numbers.sql" as number %}
WITH spelled AS (
    SELECT position, value, cells, regexp_full_match(value, {{ number.plain }}) AS is_plain
    FROM {{ spellings }}
    WHERE position IN ({{ positions | join }}) AND NOT {{ cell.is_among("value" | sql, no_value) }}
),
bared AS (
    SELECT *, CASE WHEN is_plain THEN value ELSE {{ number.bare("value" | sql) }} END AS bare FROM spelled
),
read AS (
    SELECT
        *,
        CASE
            WHEN is_plain THEN CAST(value AS DOUBLE)
            WHEN {{ number.fits("bare" | sql, ".") }} THEN {{ number.value("bare" | sql, ".") }}
        END AS by_point,
        CASE
            WHEN is_plain AND NOT contains(value, '.') THEN CAST(value AS DOUBLE)
            WHEN is_plain AND value[-4] <> '.' THEN NULL
            WHEN {{ number.fits("bare" | sql, ",") }} THEN {{ number.value("bare" | sql, ",") }}
        END AS by_comma
    FROM bared
),
-- As numbers, 1.1 and 1.10 would be one code.
padded AS (
    SELECT DISTINCT long.position
    FROM read AS long
    JOIN read AS short ON short.position = long.position AND short.value = rtrim(long.value, '0')
    WHERE long.is_plain AND contains(long.value, '.') AND ends_with(long.value, '0')
)
SELECT
    position,
    min(value, 1000) FILTER (by_point IS NULL AND by_comma IS NULL) AS unreadable,
    coalesce(sum(cells) FILTER (by_point IS NULL AND by_comma IS NULL), 0) AS unreadable_cells,
    min(value, 20) FILTER (by_point IS NOT NULL AND by_comma IS NULL) AS point_only,
    min(value, 20) FILTER (by_point IS NULL AND by_comma IS NOT NULL) AS comma_only,
    min(value, 20) FILTER (by_point <> by_comma) AS either,
    list_sort(list_distinct(list(
        DISTINCT CASE WHEN bare <> value THEN nullif(regexp_extract(value, {{ number.currency }}), '') END
    ) FILTER (bare <> value))) AS currencies,
    bool_and(is_plain) AS is_plain,
    -- A leading zero or plus, or more digits than a number holds exactly, mark a code.
    bool_or(regexp_full_match(value, '0\d.*|\+.*|\d+[eE]\d+|\d{16,}')) OR position IN (FROM padded) AS has_codes,
    coalesce(bool_and(by_point = trunc(by_point) AND abs(by_point) < 1e15), false) AS whole_by_point,
    coalesce(bool_and(by_comma = trunc(by_comma) AND abs(by_comma) < 1e15), false) AS whole_by_comma
FROM read
GROUP BY position
