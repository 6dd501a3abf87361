-- A row is a customer who is in a segment.
SELECT id AS customer, CAST(segment AS {{ d.text }}) AS group_name, label AS group_label
FROM {{ results.table("segments_history") }}
WHERE run_id = {{ run_id }} AND segment IS NOT NULL
