{% from "recommend/_bought.sql" import bought %}
{% set key = lines.basket_key | join %}
-- A row is a basket that holds the left side of a rule.
SELECT
{% for column in lines.roles.basket %}
    basket_{{ loop.index }} AS {{ column.name | id }},
{% endfor %}
    count(*) FILTER (WHERE item IN ({{ rhs | join }})) = {{ rhs | length }} AS has_rhs
FROM {{ bought(lines) }} AS purchase
WHERE item IN ({{ (lhs + rhs) | join }})
GROUP BY {{ key }}
HAVING count(*) FILTER (WHERE item IN ({{ lhs | join }})) = {{ lhs | length }}
ORDER BY {{ key }}
