-- A row is a text column, with the number of its cells of each kind.
{% import "load/_cells.sql" as cell with context %}
WITH kinds AS (
    SELECT
        *,
        CASE
            WHEN value IS NULL THEN 'blank'
            WHEN value BETWEEN '1' AND ':' THEN CASE
                WHEN NOT contains(value, '.') AND NOT contains(value, '+') THEN 'figure'
                WHEN regexp_full_match(value, '\d+\.\d+') THEN 'with_point'
                -- A spreadsheet shows a long barcode as 5.01235E+12, and saves what it shows.
                WHEN regexp_full_match(value, '\d([.,]\d+)?[eE]\+[1-9]\d') THEN 'rounded'
                ELSE 'figure'
            END
            WHEN {{ cell.is_among("value" | sql, no_id) }} THEN 'no_id'
            WHEN {{ cell.is_among("value" | sql, no_value) }} THEN 'no_value'
            WHEN regexp_full_match(value, '0\d*\.\d+') THEN 'with_point'
            WHEN regexp_matches(value, '^\PN{0,22}\pN') THEN 'figure'
            ELSE 'words'
        END AS kind
    FROM {{ spellings }}
),
by_kind AS (
    SELECT position, kind, untidy, sum(cells) AS cells FROM kinds GROUP BY ALL
)
SELECT
    position,
    sum(cells) AS cells,
    coalesce(sum(cells) FILTER (untidy), 0) AS untidy,
    coalesce(sum(cells) FILTER (kind <> 'blank'), 0) AS filled,
    coalesce(sum(cells) FILTER (kind IN ('no_id', 'no_value')), 0) AS no_value,
    coalesce(sum(cells) FILTER (kind = 'no_id'), 0) AS no_id,
    coalesce(sum(cells) FILTER (kind = 'with_point'), 0) AS with_point,
    coalesce(sum(cells) FILTER (kind = 'rounded'), 0) AS rounded,
    coalesce(sum(cells) FILTER (kind IN ('with_point', 'rounded', 'figure')), 0) AS figures
FROM by_kind
GROUP BY position
