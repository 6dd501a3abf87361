{% from "sources/_fold.sql" import folded %}
{% set key = lines.basket_key | join %}
-- A row is a code in a numbered cart, with the run's item of that code, if it has one. An emptied cart has no code.
CREATE OR REPLACE TEMP TABLE {{ work("cart_lines") }} AS
WITH netted AS (
    SELECT {{ key }}, {% if lines.roles.quantity %}CASE WHEN sum(quantity) > 0 THEN item END{% else %}item{% endif %} AS code
    FROM {{ lines.relation }} AS line
    WHERE has_basket
    GROUP BY {{ key }}, item
)
SELECT cart_key.rowid AS cart, code, known.item
FROM netted
JOIN {{ work("carts") }} AS cart_key USING ({{ key }})
LEFT JOIN (
{{ items }}
) AS known ON {{ folded("known.item" | sql, fold_case) }} = {{ folded("code" | sql, fold_case) }}
