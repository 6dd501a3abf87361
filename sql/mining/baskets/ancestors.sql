{% from "lines/_fold.sql" import folded %}
-- A row is an item, product or category, and a category that holds it; both by id.
SELECT DISTINCT product.id AS item, wide.id AS ancestor
FROM {{ codes }} AS product
JOIN {{ lines.hierarchy.product_categories }} ON code_key = {{ folded("product.code" | sql, lines.fold_case) }}
JOIN {{ codes }} AS wide ON wide.code = category
WHERE product.kind = 'product'
UNION ALL
SELECT narrow.id, wide.id
FROM {{ lines.hierarchy.category_ancestors }}
JOIN {{ codes }} AS narrow ON narrow.code = category
JOIN {{ codes }} AS wide ON wide.code = ancestor
