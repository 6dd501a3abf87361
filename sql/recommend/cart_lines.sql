{% from "lines/_fold.sql" import folded %}
-- A row is a code in a numbered cart, with the run's item of that code, if it has one.
CREATE OR REPLACE TEMP TABLE {{ work("cart_lines") }} AS
SELECT cart_key.rowid AS cart, code, known.item
FROM {{ work("cart_codes") }}
JOIN {{ work("carts") }} AS cart_key USING ({{ lines.basket_key | join }})
LEFT JOIN (
{{ items }}
) AS known ON {{ folded("known.item" | sql, fold_case) }} = {{ folded("code" | sql, fold_case) }}
