{% import "lines/_columns.sql" as read %}
-- A row is a value that is there but cannot be read as a number or date.
SELECT {{ read.text(column) }} AS value
FROM {{ source.relation }} AS line
WHERE CASE WHEN {{ read.timestamp(column) if is_time else read.quantity(column) if is_quantity is defined and is_quantity else read.number(column) }} IS NULL
    THEN {{ read.id(column) }} IS NOT NULL
{% if compared_as_text is defined and compared_as_text %}
    ELSE {{ read.text(column) }} NOT LIKE '____-__-__%'
{% endif %}
END
LIMIT 1
