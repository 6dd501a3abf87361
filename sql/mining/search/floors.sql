{% from "mining/_itemsets.sql" import all_levels %}
{# Where groups are mined apart, `search.floors` has each group's own min count. #}

{# Joins the min count of the group that an item belongs to. #}
{% macro join_floor(search, item) -%}
JOIN {{ search.baskets.apart.items }} AS grouped ON grouped.id = {{ item | sql }}
JOIN {{ search.floors }} AS floor ON floor.group_id = grouped.group_id
{%- endmacro %}

{% macro reached(search, level) %}
-- A row is an itemset that reaches the min count of its group.
SELECT itemset.*
FROM {{ level }} AS itemset
{{ join_floor(search, "itemset.i1") }}
WHERE itemset.count >= floor.min_count
{% endmacro %}

{# The floors, raised to `above` more than the count of each group's row number `rank`. #}
{% macro raised(search, rows, rank, above) %}
SELECT group_id, baskets, greatest(min_count, coalesce(last.count + {{ above }}, 0)) AS min_count
FROM {{ search.floors }}
LEFT JOIN (
    SELECT group_id, count
    FROM (
        SELECT floor.group_id, floor.baskets, found.count, row_number() OVER (PARTITION BY floor.group_id ORDER BY found.count DESC) AS rank
        FROM (
{{ rows }}
        ) AS found
        {{ join_floor(search, "found.i1") }}
    ) AS ranked
    WHERE rank = {{ rank | sql }}
) AS last USING (group_id)
{% endmacro %}

{% macro thinned(search, most) %}
-- A row is a group with the lowest count that keeps it within its share of {{ most }} itemsets, which is at least a fiftieth.
{{ raised(search, all_levels(search, "i1, count", 2), "greatest(baskets * %d %s %d, %d) + 1" % (most, d.div, search.baskets.count, most // 50), 1) }}
{% endmacro %}
