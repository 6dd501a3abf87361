{% from "judging/_sets.sql" import named %}
-- A row is a right side, with the sum of its items' median values in a basket; NULL if one has no price.
CREATE OR REPLACE TEMP TABLE {{ work("rhs_values") }} AS
WITH member AS (
    SELECT id, codes, {{ d.unnest }}(items) AS item FROM {{ named(longest, "SELECT rhs FROM %s AS rule" % (rules | sql)) }} AS side
),
typical AS (
    SELECT item, {{ d.median(d.as_double("value")) }} AS value
    FROM {{ work("net_values") }}
    WHERE item IN (SELECT item FROM member)
    GROUP BY item
)
SELECT id, codes, CASE WHEN count(value) = count(*) THEN sum(value) END AS value
FROM member
LEFT JOIN typical USING (item)
GROUP BY id, codes
