-- The one row counts the baskets, and those with a time.
SELECT count(*) AS baskets, count(time) AS timed
FROM {{ work("basket_times") }}
