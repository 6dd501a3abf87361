{% from "views/_runs.sql" import current_and_history %}
-- A row is one measure of the fit with k segments.
{% call(runs) current_and_history(results, "segment_scores") %}
SELECT run.name, run_id, k, measure, value, chosen
FROM stored_segment_scores
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}

-- A row is a merge of a hierarchical run. Nodes below the lowest `node` are leaves; above the cut, segment is NULL.
{% call(runs) current_and_history(results, "segment_merges") %}
SELECT run.name, run_id, node, left_node, right_node, height, size, segment
FROM stored_segment_merges
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}

-- A row is a point of the curve whose knee chose DBSCAN's eps: `rank` customers have enough neighbours this near.
{% call(runs) current_and_history(results, "segment_k_distances") %}
SELECT run.name, run_id, rank, distance
FROM stored_segment_k_distances
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
