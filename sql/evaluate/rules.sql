-- A row is a rule that the training baskets recommend by.
{% for rows in sources %}
SELECT lhs, rhs, count, lhs_count, rhs_count, baskets
FROM (
{{ rows }}
) AS rule
UNION ALL
{% endfor %}
SELECT '' AS lhs, '' AS rhs, 0 AS count, 0 AS lhs_count, 0 AS rhs_count, 0 AS baskets WHERE FALSE
