-- A row is a basket with its items and the number of its group.
CREATE OR REPLACE TEMP TABLE {{ work("group_baskets") }} AS
SELECT {{ lines.basket_key | join }}, items, products, group_name, group_label, dense_rank() OVER (ORDER BY group_name) AS group_id
FROM {{ work("baskets") }}
JOIN {{ work("basket_groups") }} USING ({{ lines.basket_key | join }})
