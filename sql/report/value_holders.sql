{% macro of_levels(results, run_id, share) %}
-- A row is a level of a feature, or a category's share of spend, with the number of customers who have it.
WITH feature AS (
    SELECT position, feature, kind, levels
    FROM {{ results.table("stored_segment_features") }}
    WHERE run_id = {{ run_id }}
        AND (kind <> 'numeric'{% if share %} OR starts_with(feature, {{ share }}){% endif %})
),
offered AS (
    SELECT feature, {{ d.unnest }}(levels) AS level FROM feature WHERE kind <> 'numeric'
    UNION ALL
    SELECT feature, NULL FROM feature WHERE kind = 'numeric'
),
held AS (
    SELECT feature, level, count(*) AS customers
    FROM {{ results.table("segment_features_history") }}
    WHERE run_id = {{ run_id }} AND position IN (SELECT position FROM feature) AND (level IS NOT NULL OR value <> 0)
    GROUP BY feature, level
)
SELECT offered.feature, offered.level, coalesce(customers, 0) AS customers
FROM offered
LEFT JOIN held ON held.feature = offered.feature AND held.level IS NOT DISTINCT FROM offered.level
ORDER BY 3 DESC, 1, 2
{% endmacro %}

{% macro of_numbers(results, run_id, most) %}
-- A row is one of the commonest values of a numeric feature that may hold only whole numbers, as its medoids do.
WITH counted AS (
    SELECT feature, value, count(*) AS customers
    FROM {{ results.table("segment_features_history") }}
    WHERE run_id = {{ run_id }} AND value IS NOT NULL AND position NOT IN (
        SELECT position FROM {{ results.table("stored_segment_traits") }}
        WHERE run_id = {{ run_id }} AND medoid <> floor(medoid)
    )
    GROUP BY feature, value
)
SELECT feature, value, customers
FROM (SELECT *, row_number() OVER (PARTITION BY feature ORDER BY customers DESC, value) AS place FROM counted) AS ranked
WHERE place <= {{ most }}
{% endmacro %}

{% macro customers(results, run_id) %}
-- A row is a customer of a segmentation.
SELECT id FROM {{ results.table("stored_segments") }} WHERE run_id = {{ run_id }}
{% endmacro %}
