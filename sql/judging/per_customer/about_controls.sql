{% set numbers = range(1, shoppers.controls | length + 1) %}
-- A row is an attribute with a bit for a control that all but decides it, as the store decides the region.
WITH entry AS {{ d.materialized }} (
    SELECT item, cell.*
    FROM (
        SELECT cell, {{ d.unnest }}(items) AS item
        FROM {{ baskets.table }} AS listed
        JOIN {{ shoppers.baskets }} AS shopper ON shopper.basket = listed.rowid
    ) AS entry
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    WHERE item IN (SELECT id FROM {{ baskets.items }} WHERE kind = 'attribute')
)
{% for k in numbers %}
SELECT item, {{ 2 ** (k - 1) }} AS bit
FROM (SELECT item, group_id, c{{ k }}, {{ d.as_double("count(*)") }} AS with_item FROM entry GROUP BY item, group_id, c{{ k }}) AS held
JOIN (SELECT group_id, c{{ k }}, sum(count) AS baskets FROM {{ shoppers.cells }} GROUP BY group_id, c{{ k }}) AS value USING (group_id, c{{ k }})
GROUP BY item
HAVING sum(with_item * with_item / baskets) >= 0.75 * sum(with_item)
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
