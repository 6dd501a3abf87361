-- A row is a name that stands for some item.
SELECT DISTINCT name FROM {{ work("named") }}
