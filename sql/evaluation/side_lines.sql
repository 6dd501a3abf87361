{# A row is an order line of the held-out baskets, or of those before the cut. #}
{% set key = lines.basket_key | join %}
(
    SELECT *
    FROM {{ lines.relation }} AS line
    WHERE EXISTS (
        SELECT 1
        FROM {{ split.basket_times }} AS basket
        WHERE {{ split.column }} {% if held_out %}>={% else %}<{% endif %} {{ split.cut }}
{% for part in lines.basket_key %}
            AND basket.{{ part }} = line.{{ part }}
{% endfor %}
    )
)
