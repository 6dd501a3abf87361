{% from "judging/_sets.sql" import covered, first_place %}
-- A row is an itemset with the net value of its items in the baskets that hold them all.
CREATE OR REPLACE TEMP TABLE {{ work("revenues") }} AS
WITH member AS (
    SELECT key, {{ first_place("item") }} AS item
    FROM (SELECT key, {{ d.unnest }}(items) AS item FROM {{ work("sets") }}) AS entry
),
placed AS (
    SELECT {{ first_place("item") }} + block AS place, in_block, value
    FROM {{ work("net_values") }}
    JOIN {{ work("places") }} USING (basket)
),
held AS (
    SELECT key, value
    FROM {{ covered(2, longest, 1, lanes) }} AS covered
    JOIN member USING (key)
    JOIN placed ON placed.place = member.item + covered.block
    WHERE w0 <> {{ d.no_bits(63) }} AND {{ d.has_bit("w0", "in_block") }}
{% if adds %}
    UNION ALL
    SELECT itemset, revenue FROM {{ work("revenues") }}
{% endif %}
)
SELECT key AS itemset, sum(value) AS revenue FROM held GROUP BY key
