{% from "views/_runs.sql" import current_and_history %}
-- A row is a customer, with their likeliest segment (NULL for noise) and their weight in it.
{% call(runs) current_and_history(results, "segments") %}
SELECT run.name, run_id, id, segment, profile.label, membership, role, leaf, map_x, map_y, rfm
FROM stored_segments AS member
JOIN {{ runs }} AS run USING (run_id)
LEFT JOIN stored_segment_profiles AS profile USING (run_id, segment)
{% endcall %}

-- A row is a customer's weight in a segment: in every segment under a soft method, else 1 in their own.
{% call(runs) current_and_history(results, "segment_memberships") %}
SELECT run.name, run_id, id, segment, membership
FROM stored_segment_memberships
JOIN {{ runs }} AS run USING (run_id)
UNION ALL
SELECT run.name, run_id, id, segment, membership
FROM stored_segments
JOIN {{ runs }} AS run USING (run_id)
WHERE segment IS NOT NULL AND run_id NOT IN (SELECT run_id FROM stored_segment_memberships)
{% endcall %}

-- A row is one feature of one customer, in its original unit: a number in `value`, or a `level`.
{% call(runs) current_and_history(results, "segment_features") %}
SELECT
    run.name,
    run_id,
    id,
    segment,
    position,
    feature,
    CASE WHEN feature.kind = 'numeric' THEN features[position] END AS value,
    CASE WHEN feature.kind <> 'numeric' THEN levels[CAST(features[position] AS INTEGER) + 1] END AS level
FROM stored_segments
JOIN stored_segment_features AS feature USING (run_id)
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
