{% from "mining/_holders.sql" import holders %}
-- A row is an itemset and a basket that holds it.
WITH entry AS {{ d.materialized }} (
    SELECT item, basket, buyer_id, cell
    FROM (
        SELECT basket, buyer_id, cell, {{ d.unnest }}(items) AS item
        FROM {{ baskets.table }} AS listed
        JOIN {{ shoppers.baskets }} AS shopper ON shopper.basket = listed.rowid
    ) AS entry
    WHERE item IN (SELECT {{ d.unnest }}(items) FROM {{ itemsets }})
)
{% for shortest, longest in size_ranges %}
SELECT key, e1.basket, e1.buyer_id, e1.cell
FROM {{ holders(itemsets, "entry", shortest, longest) }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
