-- The one row counts the baskets that came again: unchanged, changed, and changed in store or day too.
SELECT
    count(*) FILTER (earlier_part IS NOT NULL AND NOT changed AND loose = 0) AS skipped,
    count(*) FILTER (changed) AS changed,
    count(*) FILTER (is_last AND has_changed AND NOT equals_stored) AS replaced,
    count(*) FILTER (changed AND moved) AS moved
FROM {{ versions }}
