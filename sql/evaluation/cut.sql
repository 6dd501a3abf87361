-- The row is the value of {{ column }} from which on about {{ wanted }} baskets are held out. Baskets that tie stay together.
WITH counted AS (
    SELECT {{ column }} AS value, sum(count(*)) OVER (ORDER BY {{ column }} DESC) AS from_here
    FROM {{ basket_times }}
    WHERE {{ column }} IS NOT NULL
    GROUP BY {{ column }}
)
SELECT value
FROM counted
WHERE value > (SELECT min(value) FROM counted)
ORDER BY abs(from_here - {{ wanted }}), value
LIMIT 1
