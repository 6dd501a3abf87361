{# A row is a customer who is new, gone or in another segment. `compared` selects the pairs of runs. #}
{% macro segment_moves(compared, table) -%}
WITH compared AS (
{{ compared }}
),
member AS (
    SELECT run_id, id, segment, label, changed_after
    FROM {{ table("stored_segments") }}
    LEFT JOIN {{ table("stored_segment_profiles") }} USING (run_id, segment)
),
earlier AS (
    SELECT compared.run_id, id, segment, label FROM member JOIN compared ON compared.earlier_run_id = member.run_id
),
later AS (
    SELECT run_id, id, segment, label, changed_after FROM member JOIN compared USING (run_id)
)
SELECT
    name,
    compared.run_id,
    earlier_run_id,
    coalesce(later.id, earlier.id) AS id,
    CASE WHEN earlier.id IS NULL THEN 'new' WHEN later.id IS NULL THEN 'gone' ELSE 'moved' END AS change,
    earlier.segment AS earlier_segment,
    earlier.label AS earlier_label,
    later.segment,
    later.label,
    -- `changed_after` is the last run after which the customer's own features took them to another segment.
    CASE
        WHEN earlier.id IS NULL THEN NULL
        WHEN changed_after >= earlier_run_id THEN 'customer'
        WHEN changed_after < earlier_run_id THEN 'boundary'
    END AS cause
FROM earlier
FULL JOIN later ON later.run_id = earlier.run_id AND {{ d.exact_text("later.id") }} = earlier.id
JOIN compared ON compared.run_id = coalesce(later.run_id, earlier.run_id)
WHERE earlier.id IS NULL OR later.id IS NULL OR earlier.segment IS DISTINCT FROM later.segment
{%- endmacro %}
