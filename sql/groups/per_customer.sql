-- A row is a rule in a group, with the customers there who buy its left side, and the summed shares of their
-- baskets with it that have the right side too.
WITH held AS {{ d.materialized }} (
    SELECT key, group_id, buyer_id, count(*) AS baskets
    FROM {{ holders }}
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    GROUP BY key, group_id, buyer_id
),
in_group AS (
    SELECT
        lhs_key, both_key, lhs.group_id, count(*) AS buyers,
        sum({{ d.ratio("coalesce(whole.baskets, 0)", "lhs.baskets") }}) AS shares
    FROM held AS lhs
    JOIN (SELECT DISTINCT lhs_key, both_key FROM {{ plain_differences }}) AS rule ON lhs_key = lhs.key
    LEFT JOIN held AS whole ON whole.key = both_key AND whole.group_id = lhs.group_id AND whole.buyer_id = lhs.buyer_id
    GROUP BY lhs_key, both_key, lhs.group_id
)
SELECT
    *,
    sum(buyers) OVER (PARTITION BY lhs_key, both_key) - buyers AS other_buyers,
    sum(shares) OVER (PARTITION BY lhs_key, both_key) - shares AS other_shares
FROM in_group
