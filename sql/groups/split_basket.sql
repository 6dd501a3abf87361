-- The row, if any, is a basket whose lines lie in several groups.
SELECT concat_ws(', ', {{ lines.basket_key | join }}) AS basket, group_name, other_name
FROM {{ basket_groups }}
WHERE group_name <> other_name
ORDER BY basket
LIMIT 1
