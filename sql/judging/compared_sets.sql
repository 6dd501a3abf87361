{% from "mining/_itemsets.sql" import listed %}
-- A row is an itemset that a comparison needs by basket size, under a small key; an empty one keeps its id.
SELECT row_number() OVER (ORDER BY id) AS key, id, items, count
FROM {{ listed(frequent, longest, "SELECT %s FROM %s" % (d.unnest(d.array("lhs, shorter, shorter_itemset")), comparisons)) }} AS itemset
UNION ALL
SELECT id, id, {{ d.without_nulls(d.array("CAST(NULL AS INTEGER)")) }}, count FROM {{ keys }} WHERE id < 0
