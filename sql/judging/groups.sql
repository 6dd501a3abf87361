-- A row is a group.
SELECT group_id, group_name, min(group_label) AS group_label, count(*) AS baskets
FROM {{ work("group_baskets") }}
GROUP BY group_id, group_name
