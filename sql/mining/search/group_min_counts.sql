{% from "mining/_itemsets.sql" import all_levels %}
{# Where groups are mined, `frequent.group_min_counts` has each group's own min count. #}

{# Joins the min count of the group that an item belongs to. #}
{% macro join_min_count(frequent, item) -%}
JOIN {{ frequent.baskets.per_group.items }} AS grouped ON grouped.id = {{ item | sql }}
JOIN {{ frequent.group_min_counts }} AS threshold ON threshold.group_id = grouped.group_id
{%- endmacro %}

{% macro reached(frequent, level) %}
-- A row is an itemset that reaches the min count of its group.
SELECT itemset.*
FROM {{ level }} AS itemset
{{ join_min_count(frequent, "itemset.i1") }}
WHERE itemset.count >= threshold.min_count
{% endmacro %}

{# The groups' min counts, raised to `above` more than the count of each group's row number `rank`. #}
{% macro raised(frequent, rows, rank, above) %}
SELECT group_id, baskets, greatest(min_count, coalesce(last.count + {{ above }}, 0)) AS min_count
FROM {{ frequent.group_min_counts }}
LEFT JOIN (
    SELECT group_id, count
    FROM (
        SELECT threshold.group_id, threshold.baskets, found.count, row_number() OVER (PARTITION BY threshold.group_id ORDER BY found.count DESC) AS rank
        FROM (
{{ rows }}
        ) AS found
        {{ join_min_count(frequent, "found.i1") }}
    ) AS ranked
    WHERE rank = {{ rank | sql }}
) AS last USING (group_id)
{% endmacro %}

{% macro thinned(frequent, most) %}
-- A row is a group with the lowest count that keeps it within its share of {{ most }} itemsets, which is at least a fiftieth.
{{ raised(frequent, all_levels(frequent, "i1, count", 2), "greatest(baskets * %d %s %d, %d) + 1" % (most, d.div, frequent.baskets.count, most // 50), 1) }}
{% endmacro %}
