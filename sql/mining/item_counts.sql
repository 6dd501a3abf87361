-- The one row has the counts of the commonest item and of the one at a given rank.
SELECT coalesce(max(count), 0) AS highest, coalesce(min(count), 0) AS at_rank
FROM (SELECT count FROM {{ baskets.items }} ORDER BY count DESC LIMIT {{ rank }}) AS commonest
