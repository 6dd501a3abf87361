{% macro groups(group_baskets) %}
-- A row is a group.
SELECT group_id, group_name, min(group_label) AS group_label, count(*) AS baskets
FROM {{ group_baskets }}
GROUP BY group_id, group_name
{% endmacro %}

{% macro stratum(by_size) %}CAST(group_id * {{ by_size.count }} + {{ by_size.expression }} AS INTEGER){% endmacro %}
