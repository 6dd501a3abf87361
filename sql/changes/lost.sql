{% from "db/_encoding.sql" import decoded %}
{% from "mining/_itemsets.sql" import all_levels %}
-- A row is an itemset of the run before that this run did not find. `items` is NULL where `rarest_count` is its count.
WITH lost AS (
    SELECT items, size
    FROM (
{{ earlier.itemsets }}
    ) AS earlier
    WHERE count >= {{ least }}
{% if max_length %}
        AND size <= {{ max_length }}
{% endif %}
        AND NOT EXISTS (
            SELECT 1
            FROM (
{{ all_levels(frequent, "codes") }}
            ) AS found
            WHERE found.codes = earlier.items
        )
),
listed AS (
    SELECT items, size, {{ d.list }}(item.id) FILTER (WHERE item.id IS NOT NULL) AS ids, min(coalesce(item.count, 0)) AS rarest_count
    FROM (SELECT items, size, {{ d.unnest }}({{ decoded("items") }}) AS code FROM lost) AS member
    LEFT JOIN {{ frequent.baskets.items }} AS item USING (code)
    GROUP BY items, size
)
SELECT
    items AS codes,
    rarest_count,
    CASE WHEN size > 1 AND rarest_count > 0 THEN {{ d.sort_down("ids") }} END AS items
FROM listed
