{% from "views/_runs.sql" import history_and_current %}
-- A row is a frequent itemset.
{% call history_and_current(results, "itemsets") %}
SELECT
    name,
    run_id,
    string_split(stored.items, chr(31)) AS items,
    string_split(coalesce(stored.labels, stored.items), chr(31)) AS labels,
    size,
    count,
    baskets,
    count / baskets AS support
FROM stored_itemsets AS stored
{% endcall %}
