{% from "mining/counting/strata.sql" import size_of %}
-- A row is a basket with its items and the number of its group. Its `products` leave out the fees.
WITH grouped AS (
    SELECT {{ lines.basket_key | join }}, items, {{ size_of(baskets) }} AS products, lines, group_name, group_label
    FROM {{ baskets.table }}
    JOIN {{ basket_groups }} USING ({{ lines.basket_key | join }})
)
SELECT grouped.*, group_id
FROM grouped
JOIN (SELECT group_name, row_number() OVER (ORDER BY group_name) AS group_id FROM grouped GROUP BY group_name) AS numbered USING (group_name)
