-- The one row gives the size of the longest itemset to be counted.
SELECT coalesce(max(len(items)), 1) FROM {{ work("sets") }}
