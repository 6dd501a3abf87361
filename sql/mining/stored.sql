{% from "mining/_itemsets.sql" import all_levels %}

{% macro items(baskets) %}
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, {{ baskets.count }} AS baskets
FROM {{ baskets.items }}
{% endmacro %}

{% macro itemsets(name, search) %}
-- A row is a frequent itemset as it is stored.
SELECT {{ name }} AS name, {{ search.baskets.count }} AS baskets, *
FROM (
{% for size in range(1, search.longest + 1) %}
    SELECT codes AS items, labels, {{ size }} AS size, count FROM {{ search.table(size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
) AS itemset
{% endmacro %}

{% macro rules(name, search, rules) %}
-- A row is a rule as it is stored, with the names and counts of its sides.
SELECT
    {{ name }} AS name, {{ search.baskets.count }} AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
{% if search.baskets.labelled %}
    lhs.labels AS lhs_labels, rhs.labels AS rhs_labels,
{% endif %}
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM {{ rules }} AS rule
JOIN (
{{ all_levels(search, "id, codes, labels, count", longest=search.longest - 1) }}
) AS lhs ON lhs.id = rule.lhs
JOIN (
{{ all_levels(search, "id, codes, labels, count", longest=[search.settings.max_rhs, search.longest - 1] | min) }}
) AS rhs ON rhs.id = rule.rhs
{% endmacro %}
