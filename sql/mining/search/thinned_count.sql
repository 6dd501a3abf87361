{% from "mining/_itemsets.sql" import all_levels %}
-- The one row has the lowest count that at most {{ most }} itemsets of two or more items reach; but some pair always stays.
SELECT least(count + 1, (SELECT max(count) FROM {{ frequent.table(2) }}))
FROM (
{{ all_levels(frequent, "count", 2) }}
) AS itemset
ORDER BY itemset.count DESC
LIMIT 1 OFFSET {{ most }}
