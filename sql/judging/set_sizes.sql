-- The one row gives the number of itemsets to be counted, and the size of the longest.
SELECT count(*) AS sets, greatest(max({{ d.len }}(items)), 1) AS longest FROM {{ work("sets") }}
