-- The one row has the count of the rule that is number {{ rank }} by count.
SELECT count FROM {{ rules }} AS rule ORDER BY count DESC LIMIT 1 OFFSET {{ rank - 1 }}
