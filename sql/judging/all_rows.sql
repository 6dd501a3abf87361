-- The rows of a work table.
SELECT * FROM {{ table }}
