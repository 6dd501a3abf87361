{% set columns = "group_name, lhs, rhs, lhs_labels, rhs_labels, count, lhs_count, support, confidence, lift" | sql %}
-- A row is a rule of one segment: first those that hold more often there than elsewhere, then its strongest.
WITH candidate AS (
    SELECT {{ columns }}, other_confidence, evidence AS weight
    FROM {{ results.table("group_differences_history") }}
    WHERE run_id = {{ run.run_id }} AND direction = 'higher'
    UNION ALL
    SELECT {{ columns }}, NULL, leverage
    FROM {{ results.table("group_rules_history") }}
    WHERE run_id = {{ run.run_id }} AND lift > 1 AND {{ d.len }}(lhs) = 1 AND {{ d.len }}(rhs) = 1
)
SELECT {{ columns }}, other_confidence
FROM (
    SELECT *, row_number() OVER (PARTITION BY group_name, other_confidence IS NULL ORDER BY weight DESC, lhs, rhs) AS place
    FROM candidate
    WHERE group_name IN ({{ segments | join }})
) AS ranked
WHERE place <= {{ most }}
ORDER BY group_name, other_confidence IS NULL, weight DESC, lhs, rhs
