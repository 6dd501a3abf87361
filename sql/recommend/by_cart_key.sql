-- A row is an item recommended for a cart, which goes by the user's own key.
SELECT
{% for name in names %}
    basket_{{ loop.index }} AS {{ name | id }},
{% endfor %}
    recommendation.* EXCLUDE (cart)
FROM {{ work("recommendations") }} AS recommendation
JOIN (SELECT DISTINCT cart, {{ lines.basket_key | join }} FROM {{ work("cart_lines") }}) AS cart_key USING (cart)
ORDER BY recommendation.cart, recommendation.rank
