-- The one row gives the longest left side of a rule that is worth a closer look; NULL if there is none.
SELECT max(lhs_size) FROM {{ work("promising") }}
