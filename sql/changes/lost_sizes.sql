-- A row is a size of which some lost itemsets must be counted on the baskets.
SELECT DISTINCT size
FROM {{ work("lost") }}
WHERE size > 1 AND rarest_count > 0
ORDER BY size
