-- A row is a side or the whole of a compared rule, rarest item first.
WITH part AS (
    SELECT lhs_key AS key, lhs_items AS items FROM {{ rules }}
    UNION ALL
    SELECT rhs_key, rhs_items FROM {{ rules }}
    UNION ALL
    SELECT both_key, lhs_items || rhs_items FROM {{ rules }}
)
SELECT key, {{ d.sort_down("items") }} AS items
FROM (SELECT key, {{ d.any_value }}(items) AS items FROM part GROUP BY key) AS itemset
