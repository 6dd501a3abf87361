-- The one row totals the money of a run.
WITH total AS (
    SELECT
        coalesce(sum(value) FILTER (WHERE value > 0), 0){% if sold_elsewhere %} + {{ sold_elsewhere }}{% endif %} AS sold,
        coalesce(-sum(value) FILTER (WHERE value < 0), 0) AS refunded,
        (SELECT coalesce(sum(refunded), 0) FROM {{ refunds }}) AS matched,
        count(*) FILTER (WHERE bought AND value IS NULL) AS without_value
    FROM {{ purchases }}
)
SELECT
    CAST(sold - matched AS {{ d.double }}) AS revenue,
    CAST(refunded AS {{ d.double }}) AS refunded,
    CAST(refunded - matched AS {{ d.double }}) AS unmatched,
    without_value
FROM total
