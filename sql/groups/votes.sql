-- A row is a rule in a group, with the customers there who buy its left side, and their votes for the right side.
WITH held AS {{ d.materialized }} (
    SELECT key, group_id, voter, count(*) AS baskets
    FROM {{ holders }}
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    GROUP BY key, group_id, voter
),
in_group AS (
    SELECT
        lhs_key, both_key, lhs.group_id, count(*) AS voters,
        sum({{ d.ratio("coalesce(whole.baskets, 0)", "lhs.baskets") }}) AS votes
    FROM held AS lhs
    JOIN (SELECT DISTINCT lhs_key, both_key FROM {{ plain_differences }}) AS rule ON lhs_key = lhs.key
    LEFT JOIN held AS whole ON whole.key = both_key AND whole.group_id = lhs.group_id AND whole.voter = lhs.voter
    GROUP BY lhs_key, both_key, lhs.group_id
)
SELECT
    *,
    sum(voters) OVER (PARTITION BY lhs_key, both_key) - voters AS other_voters,
    sum(votes) OVER (PARTITION BY lhs_key, both_key) - votes AS other_votes
FROM in_group
