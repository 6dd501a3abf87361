{% from "lines/_fold.sql" import folded %}
-- A row is an item, product or category, and a category that holds it; both by id.
CREATE OR REPLACE TEMP TABLE {{ work("ancestors") }} AS
SELECT DISTINCT product.id AS item, wide.id AS ancestor
FROM {{ work("codes") }} AS product
JOIN {{ work("product_categories") }} ON code_key = {{ folded("product.code" | sql, lines.fold_case) }}
JOIN {{ work("codes") }} AS wide ON wide.code = category
WHERE product.kind = 'product'
UNION ALL
SELECT narrow.id, wide.id
FROM {{ work("category_ancestors") }}
JOIN {{ work("codes") }} AS narrow ON narrow.code = category
JOIN {{ work("codes") }} AS wide ON wide.code = ancestor
