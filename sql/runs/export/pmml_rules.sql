-- A row is a rule to export, with its sides as they are stored.
SELECT
    rule_id, array_to_string(lhs, chr(31)) AS lhs, array_to_string(rhs, chr(31)) AS rhs,
    count, lhs_count, rhs_count, baskets, support, confidence, lift
FROM (
{{ rows }}
) AS rule
