-- A row is an item code as the cache keeps it.
SELECT id, code.code, code.kind, coalesce(count, 0) AS count, coalesce(partners, 0) AS partners
FROM {{ work("codes") }} AS code
LEFT JOIN {{ work("items") }} USING (id)
WHERE id IS NOT NULL
