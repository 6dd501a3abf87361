{% from "recommend/_ranking.sql" import recommendation %}
-- A row is an item recommended for a cart, which goes by the user's own key.
SELECT
{% for name in names %}
    basket_{{ loop.index }} AS {{ name | id }},
{% endfor %}
    {{ recommendation }}
FROM {{ recommendations }}
JOIN {{ carts }} AS cart_key ON cart_key.rowid = cart
ORDER BY {% for key in lines.basket_key %}cart_key.{{ key }}, {% endfor %}rank
