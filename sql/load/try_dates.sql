-- The one row says how a column fares under one reading of its dates.
{% import "load/_cells.sql" as cell with context %}
WITH read AS (
    SELECT value, cells, {{ cell.moment("value" | sql, none if count else formats, count) }} AS moment
    FROM {{ cell.values_of(position) }}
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
