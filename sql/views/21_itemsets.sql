{% from "db/_encoding.sql" import decoded %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is a frequent itemset.
{% call history_and_current(results, "itemsets") %}
SELECT
    name,
    run_id,
    {{ decoded("stored.items") }} AS items,
    {{ decoded("coalesce(stored.labels, stored.items)") }} AS labels,
    size,
    count,
    baskets,
    {{ d.ratio("count", "baskets") }} AS support
FROM stored_itemsets AS stored
{% endcall %}
