-- A row is an itemset that a comparison needs by basket size, rarest item first.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
WITH needed AS (
    SELECT lhs_key AS key, lhs_items AS items, lhs_count AS count FROM {{ work("comparisons") }} WHERE shorter_key = 0
    UNION ALL
    SELECT shorter_key, shorter_items, shorter_count FROM {{ work("comparisons") }} WHERE shorter_key <> 0
    UNION ALL
    SELECT shorter_both_key, shorter_items || rhs_items, shorter_both FROM {{ work("comparisons") }}
)
SELECT key, list_reverse_sort(any_value(items)) AS items, any_value(count) AS count
FROM needed
GROUP BY key
