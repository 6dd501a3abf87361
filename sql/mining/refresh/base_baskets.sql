-- A row is a basket as the cache keeps it: by its mark, without its key. Returns and blank items may leave it no items.
SELECT mark, items, products, lines
FROM {{ work("baskets") }} AS basket
RIGHT JOIN {{ work("marks") }} AS today USING ({{ lines.basket_key | join }})
