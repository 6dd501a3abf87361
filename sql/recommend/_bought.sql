{# A row is an item that a basket holds, as basket mine sees it. `also` adds aggregates of its lines. #}
{% macro bought(lines, also=none) -%}
(
    SELECT {{ lines.basket_key | join }}, item{% if also %}, {{ also | sql }}{% endif +%}
    FROM {{ lines.relation }} AS line
    WHERE has_basket AND item IS NOT NULL
    GROUP BY {{ lines.basket_key | join }}, item
{% if lines.roles.quantity %}
    HAVING sum(quantity) > 0
{% endif %}
)
{%- endmacro %}
