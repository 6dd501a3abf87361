-- A row is a level of a nominal feature, or a category's share of spend, with the number of customers who have it.
WITH feature AS (
    SELECT position, feature, kind, levels
    FROM {{ results.table("stored_segment_features") }}
    WHERE run_id = {{ run.run_id }} AND (kind = 'nominal' OR (kind = 'numeric' AND starts_with(feature, {{ share }})))
),
offered AS (
    SELECT feature, {{ d.unnest }}(levels) AS level FROM feature WHERE kind = 'nominal'
    UNION ALL
    SELECT feature, NULL FROM feature WHERE kind = 'numeric'
),
held AS (
    SELECT feature, level, count(*) AS customers
    FROM {{ results.table("segment_features_history") }}
    WHERE run_id = {{ run.run_id }} AND position IN (SELECT position FROM feature) AND (level IS NOT NULL OR value <> 0)
    GROUP BY feature, level
)
SELECT offered.feature, offered.level, coalesce(customers, 0) AS customers
FROM offered
LEFT JOIN held ON held.feature = offered.feature AND held.level IS NOT DISTINCT FROM offered.level
