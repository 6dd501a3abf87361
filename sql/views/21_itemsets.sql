{% from "views/_runs.sql" import history_and_current %}
-- A row is a frequent itemset.
{% call history_and_current(results, "itemsets") %}
SELECT
    name,
    run_id,
    {{ d.split }}(stored.items, chr(31)) AS items,
    {{ d.split }}(coalesce(stored.labels, stored.items), chr(31)) AS labels,
    size,
    count,
    baskets,
    {{ d.ratio("count", "baskets") }} AS support
FROM stored_itemsets AS stored
{% endcall %}
