{% macro holds(codes) -%}
len(list_intersect(items, (SELECT list(id) FROM {{ work("items") }} WHERE code IN ({{ codes | join }})))) = {{ codes | length }}
{%- endmacro %}
-- A row is a basket that holds the left side of a rule.
SELECT
{% for column in lines.roles.basket %}
    basket_{{ loop.index }} AS {{ column.name | id }},
{% endfor %}
    coalesce({{ holds(rhs) }}, FALSE) AS has_rhs
FROM {{ work("baskets") }}
WHERE {{ holds(lhs) }}
ORDER BY {{ lines.basket_key | join }}
