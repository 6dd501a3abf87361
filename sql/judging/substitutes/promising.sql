{% from "judging/substitutes/_customer.sql" import customer %}
-- A row is a pair that is worth the full test. Roughly, with an item's chance in proportion to a basket's size, its
-- buyers put it in one basket two standard deviations less often than chance would.
WITH shopper AS {{ d.materialized }} (
    SELECT basket, {{ customer(shoppers) }} AS customer, {{ d.as_double("products") }} AS size FROM {{ shoppers.baskets }} AS shopper
),
entry AS {{ d.materialized }} (
    SELECT CAST(key AS INTEGER) AS item, basket, customer, size FROM {{ holders }} JOIN shopper USING (basket)
),
buyer AS {{ d.materialized }} (
    SELECT item, customer, slots, bought / all_products AS chance_a_slot
    FROM (SELECT item, customer, count(*) AS bought, sum(size) AS slots FROM entry GROUP BY item, customer) AS purchases
    JOIN (SELECT customer, sum(size) AS all_products FROM shopper GROUP BY customer) AS shopping USING (customer)
),
expected AS (
    SELECT rarer, commoner, sum(one.slots * other.chance_a_slot) AS expected
    FROM buyer AS one
    JOIN {{ pairs }} AS pair ON rarer = one.item
    JOIN buyer AS other ON other.item = commoner AND other.customer = one.customer
    GROUP BY rarer, commoner
),
together AS (
    SELECT rarer, commoner, count(*) AS together
    FROM entry AS one
    JOIN entry AS other ON other.basket = one.basket
    JOIN {{ pairs }} AS pair ON rarer = one.item AND commoner = other.item
    GROUP BY rarer, commoner
)
SELECT rarer, commoner
FROM expected
LEFT JOIN together USING (rarer, commoner)
WHERE expected - coalesce(together, 0) >= 2 * sqrt(expected)
