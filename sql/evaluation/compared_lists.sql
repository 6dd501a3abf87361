-- The one row compares two lists for each cart by the wanted items on them. The margin is half the 95 % interval of
-- the difference, cart by cart.
WITH counted AS (
    SELECT cart, count(ours.item) AS hits, count(theirs.item) AS baseline_hits
    FROM {{ wanted }} AS wanted
    LEFT JOIN {{ offered }} AS ours USING (cart, item)
    LEFT JOIN {{ baseline }} AS theirs USING (cart, item)
    GROUP BY cart
)
SELECT
    count(*) AS cases,
    CAST(coalesce(sum(hits), 0) AS BIGINT) AS hits,
    CAST(coalesce(sum(baseline_hits), 0) AS BIGINT) AS baseline_hits,
    1.96 * stddev_samp({{ d.as_double("hits - baseline_hits") }}) / sqrt(greatest(count(*), 1)) AS margin,
    (SELECT count(DISTINCT item) FROM {{ offered }}) AS items,
    (SELECT count(DISTINCT item) FROM {{ baseline }}) AS baseline_items
FROM counted
