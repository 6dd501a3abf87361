{% from "views/_runs.sql" import current_and_history %}
-- A row is an item that is in at least one basket, frequent or not.
{% call(runs) current_and_history(results, "items") %}
SELECT run.name, run_id, item, stored.kind, coalesce(label, item) AS label, count, {{ d.ratio("count", "baskets") }} AS support
FROM stored_items AS stored
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
