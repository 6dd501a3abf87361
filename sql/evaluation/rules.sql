-- A row is a rule that the training baskets recommend by.
{% for rows in sources %}
SELECT lhs, rhs, count, lhs_count, rhs_count, baskets
FROM (
{{ rows }}
) AS rule
UNION ALL
{% endfor %}
SELECT '' AS lhs, '' AS rhs, 1 AS count, 1 AS lhs_count, 1 AS rhs_count, 1 AS baskets WHERE FALSE
