-- The one row has the count of the commonest pair.
SELECT max(count) FROM {{ work("pairs") }}
