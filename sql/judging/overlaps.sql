-- A row is two categories that share a product. `count` is no lower than the number of baskets with such a product.
SELECT one.ancestor AS category, other.ancestor AS other, sum(product.count) AS count
FROM {{ baskets.items }} AS product
JOIN {{ baskets.codes.ancestors }} AS one ON one.item = product.id
JOIN {{ baskets.codes.ancestors }} AS other ON other.item = product.id AND other.ancestor <> one.ancestor
WHERE product.kind = 'product'
GROUP BY one.ancestor, other.ancestor
