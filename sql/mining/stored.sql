{% from "mining/_itemsets.sql" import all_levels %}

{% macro items(baskets) %}
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, {{ baskets.count }} AS baskets
FROM {{ baskets.items }}
{% endmacro %}

{% macro itemsets(name, frequent) %}
-- A row is a frequent itemset as it is stored.
SELECT {{ name }} AS name, {{ frequent.baskets.count }} AS baskets, *
FROM (
{% for size in range(1, frequent.longest + 1) %}
    SELECT codes AS items, labels, {{ size }} AS size, count FROM {{ frequent.table(size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
) AS itemset
{% endmacro %}

{% macro with_sides(rules) %}
{% set frequent = rules.itemsets %}
-- A row is a rule with the names and counts of its sides.
SELECT
    {{ rules.baskets.count }} AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
{% if rules.baskets.labelled %}
    lhs.labels AS lhs_labels, rhs.labels AS rhs_labels,
{% endif %}
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM {{ rules.relation }} AS rule
JOIN (
{{ all_levels(frequent, "id, codes, labels, count", longest=frequent.longest - 1) }}
) AS lhs ON lhs.id = rule.lhs
JOIN (
{{ all_levels(frequent, "id, codes, labels, count", longest=rules.longest_rhs) }}
) AS rhs ON rhs.id = rule.rhs
{% endmacro %}

{% macro rules(name, rules) %}
-- A row is a rule as it is stored.
SELECT {{ name }} AS name, *
FROM (
{{ with_sides(rules) }}
) AS rule
{% endmacro %}
