{% from "judging/_sets.sql" import named %}
-- A row is an itemset that a comparison needs by basket size, under a small key; that of the empty set is 0.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
SELECT row_number() OVER () AS key, id, items, count
FROM {{ named(longest, "SELECT unnest([lhs, shorter, shorter_itemset]) FROM %s" % work("comparisons")) }}
UNION ALL
SELECT 0, -1, [], {{ baskets }}
