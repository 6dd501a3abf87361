-- A row is a basket that holds the left side of a rule.
SELECT
{% for column in lines.roles.basket %}
    basket_{{ loop.index }} AS {{ column.name | id }},
{% endfor %}
    count(*) FILTER (WHERE code IN ({{ rhs | join }})) = {{ rhs | length }} AS has_rhs
FROM (SELECT {{ lines.basket_key | join }}, {{ d.unnest }}(items) AS id FROM {{ baskets.table }}) AS entry
JOIN (SELECT id, code FROM {{ baskets.items }} WHERE code IN ({{ (lhs + rhs) | join }})) AS item USING (id)
GROUP BY {{ lines.basket_key | join }}
HAVING count(*) FILTER (WHERE code IN ({{ lhs | join }})) = {{ lhs | length }}
ORDER BY {{ range(1, lines.basket_key | length + 1) | join }}
