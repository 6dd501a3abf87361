{% from "mining/_shared.sql" import all_levels %}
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
{{ all_levels(search.longest - 1, "id, codes, labels, count") }}
) AS lhs ON lhs.id = rule.lhs
JOIN (
{{ all_levels([search.settings.max_rhs, search.longest - 1] | min, "id, codes, labels, count") }}
) AS rhs ON rhs.id = rule.rhs
