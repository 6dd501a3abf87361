{% import "lines/_columns.sql" as read %}
-- A row is a value that is there but cannot be read as a number or date.
SELECT {{ read.text(column) }} AS value
FROM {{ relation }} AS line
WHERE CASE WHEN {{ read.timestamp(column) if is_time else read.quantity(column) if is_quantity else read.number(column) }} IS NULL
    THEN {{ read.id(column) }} IS NOT NULL
END
LIMIT 1
