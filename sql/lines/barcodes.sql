{% import "lines/_columns.sql" as read %}
-- The one row counts the quantities that are barcodes, with an example.
SELECT count(*) AS lines, min({{ read.text(column) }}) AS example
FROM {{ relation }} AS line
WHERE {{ read.is_barcode(column) }}
