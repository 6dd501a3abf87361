{% macro groups(group_baskets) %}
-- A row is a group.
SELECT group_id, group_name, min(group_label) AS group_label, count(*) AS baskets
FROM {{ group_baskets }}
GROUP BY group_id, group_name
{% endmacro %}

{% macro baskets(group_baskets, group_id) %}
-- A row is a basket of one group.
SELECT items, products, lines FROM {{ group_baskets }} WHERE group_id = {{ group_id }}
{% endmacro %}

{% macro rules(group, rules, labelled) %}
-- A row is a rule of a group, as it is stored.
SELECT
    CAST({{ group.name }} AS {{ d.text }}) AS group_name, CAST({{ group.label }} AS {{ d.text }}) AS group_label, name, baskets, lhs, rhs,
    {% if labelled %}lhs_labels, rhs_labels, {% endif %}count, lhs_count, rhs_count
FROM (
{{ rules }}
) AS rule
{% endmacro %}

{% macro stratum(by_size) %}CAST(group_id * {{ by_size.count }} + {{ by_size.expression }} AS INTEGER){% endmacro %}
