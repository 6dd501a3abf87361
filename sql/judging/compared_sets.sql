{% from "judging/_sets.sql" import named %}
-- A row is an itemset that a comparison needs by basket size, under a small key; that of the empty set is 0.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
SELECT row_number() OVER (ORDER BY id) AS key, id, items, count
FROM {{ named(longest, "SELECT %s FROM %s" % (d.unnest(d.array("lhs, shorter, shorter_itemset")), work("comparisons"))) }} AS itemset
UNION ALL
SELECT 0, -1, {{ d.without_nulls(d.array("CAST(NULL AS INTEGER)")) }}, {{ baskets }}
