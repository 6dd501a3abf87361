-- The one row counts the lines that lack only a quantity.
SELECT count(*)
FROM {{ lines.relation }} AS line
WHERE quantity IS NULL AND has_basket AND item IS NOT NULL
