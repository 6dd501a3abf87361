{% from "db/_encoding.sql" import decoded %}
{% from "views/_rules.sql" import one_shorter %}
{% from "views/_runs.sql" import current_and_history %}
-- A row is a frequent itemset, with whether it is closed, maximal or a generator.
-- The first two are NULL where --max-length kept the search from looking at its supersets.
{% call(runs) current_and_history(results, "itemset_kinds") %}
WITH itemset AS (
    SELECT
        stored.*,
        CAST(summary ->> 'cut_by_max_length' AS BOOLEAN) AND size = CAST(coalesce(summary ->> 'max_length', settings ->> 'max_length') AS INTEGER) AS at_cap
    FROM stored_itemsets AS stored
    JOIN {{ runs }} USING (run_id)
),
step AS MATERIALIZED (
    SELECT run_id, {{ d.exact_text("items") }} AS items, count, {{ d.exact_text("subset") }} AS subset
    FROM (SELECT run_id, items, count, unnest({{ one_shorter("items") }}) AS subset FROM itemset) AS shortened
),
above AS (
    SELECT run_id, subset AS items, max(count) AS superset_count FROM step GROUP BY run_id, subset
),
below AS (
    SELECT step.run_id, step.items, min(itemset.count) AS subset_count
    FROM step
    JOIN itemset ON itemset.run_id = step.run_id AND itemset.items = step.subset
    GROUP BY step.run_id, step.items
)
SELECT
    name,
    run_id,
    {{ decoded("itemset.items") }} AS items,
    {{ decoded("coalesce(itemset.labels, itemset.items)") }} AS labels,
    size,
    count,
    baskets,
    {{ d.ratio("count", "baskets") }} AS support,
    CASE WHEN at_cap THEN NULL ELSE count > coalesce(superset_count, 0) END AS closed,
    CASE WHEN at_cap THEN NULL ELSE superset_count IS NULL END AS maximal,
    count < coalesce(subset_count, baskets) AS generator
FROM itemset
LEFT JOIN above USING (run_id, items)
LEFT JOIN below USING (run_id, items)
{% endcall %}
