{% from "views/_runs.sql" import current_and_history %}
-- A row is an item and its category at one level. Depth 1 is the narrowest.
{% call(runs) current_and_history(results, "item_categories") %}
SELECT run.name, run_id, item, level, depth, category
FROM stored_item_categories AS stored
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
