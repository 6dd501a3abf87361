-- A row is an item to offer to those who buy another.
SELECT rule_id, lhs_labels[1] AS bought, rhs_labels[1] AS offer, confidence, lift, rank
FROM {{ source('mined', 'top_rules') }}
WHERE name = 'order_lines' AND len(lhs) = 1
