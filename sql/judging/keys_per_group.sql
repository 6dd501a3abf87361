{% from "judging/_keys.sql" import item_key, keyed_itemsets, of_empty_itemset %}
{% set group_key = item_key("-2 - group_id") %}
-- A row is a frequent itemset of a group with its key, or the group's empty itemset, whose id is below 0.
-- The key of that empty itemset is part of all keys of the group.
WITH itemset AS (
{{ keyed_itemsets(frequent) }}
)
SELECT itemset.id, CAST(group_id AS INTEGER) AS group_id, {{ d.xor("key", group_key) }} AS key, commonest, count, generator, size, slots
FROM itemset
JOIN {{ frequent.baskets.per_group.items }} AS grouped ON grouped.id = i1
UNION ALL
SELECT -1 - group_id, CAST(group_id AS INTEGER), {{ group_key }}, {{ of_empty_itemset("baskets") }}
FROM {{ frequent.baskets.per_group.groups }}
