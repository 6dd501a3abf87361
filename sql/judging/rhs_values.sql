{% from "mining/_itemsets.sql" import listed %}
-- A row is a right side, with the sum of its items' median values in a basket; NULL if one has no price.
WITH member AS (
    SELECT codes, {{ d.unnest }}(items) AS item FROM {{ listed(frequent, longest, "SELECT rhs FROM %s AS rule" % (rules | sql)) }} AS side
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
