-- The one row totals the money of a run.
WITH total AS (
    SELECT
        coalesce(sum(value) FILTER (WHERE value > 0), 0) AS sold,
        coalesce(-sum(value) FILTER (WHERE value < 0), 0) AS refunded,
        (SELECT coalesce(sum(refunded), 0) FROM {{ work("refunded") }}) AS matched,
        count(*) FILTER (WHERE bought AND value IS NULL) AS without_value
    FROM {{ work("sales") }}
)
SELECT
    CAST(sold - matched AS DOUBLE) AS revenue,
    CAST(refunded AS DOUBLE) AS refunded,
    CAST(refunded - matched AS DOUBLE) AS unmatched,
    without_value
FROM total
