{% set key = lines.basket_key | join %}
-- A row is a code in a cart. An emptied cart has no code.
CREATE OR REPLACE TEMP TABLE {{ work("cart_codes") }} AS
SELECT {{ key }}, {% if lines.roles.quantity %}CASE WHEN sum(quantity) > 0 THEN item END{% else %}item{% endif %} AS code
FROM {{ lines.relation }} AS line
WHERE has_basket
GROUP BY {{ key }}, item
