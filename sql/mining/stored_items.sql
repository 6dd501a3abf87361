-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, {{ search.baskets.count }} AS baskets
FROM {{ work("items") }}
