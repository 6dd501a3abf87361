{% from "mining/_itemsets.sql" import listed %}
-- A row is a right side, or the left side of a pair, with the sum of its items' median values in a basket; NULL if one has no price.
{% set sides = "SELECT rhs FROM %s AS rule UNION ALL SELECT lhs FROM %s AS rule WHERE size = 2" % (rules | sql, rules | sql) %}
WITH own AS (SELECT codes, {{ d.unnest }}(items) AS item FROM {{ listed(frequent, longest, sides) }} AS side),
member AS (
{% if frequent.baskets.per_group %}
    SELECT DISTINCT codes, whole_id AS item FROM own JOIN {{ frequent.baskets.per_group.items }} AS grouped ON grouped.id = own.item
{% else %}
    SELECT * FROM own
{% endif %}
),
typical AS (
    SELECT item, {{ d.median(d.as_double("value")) }} AS value
    FROM {{ net_values }}
    WHERE item IN (SELECT item FROM member)
    GROUP BY item
)
SELECT codes AS rhs, CASE WHEN count(value) = count(*) THEN sum(value) END AS median_value
FROM member
LEFT JOIN typical USING (item)
GROUP BY codes
