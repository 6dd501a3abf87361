{% from "judging/_keys.sql" import keyed_itemsets, of_empty_itemset %}
-- A row is a frequent itemset with its key, or the empty itemset, whose id is -1 and whose key is 0.
WITH itemset AS (
{{ keyed_itemsets(frequent) }}
)
SELECT id, 0 AS group_id, key, commonest, count, generator, size, slots
FROM itemset
UNION ALL
SELECT -1, 0, CAST(0 AS {{ d.hash_type }}), {{ of_empty_itemset(frequent.baskets.count) }}
