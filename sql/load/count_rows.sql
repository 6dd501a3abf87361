-- The one row is the size of a table.
SELECT count(*) FROM {{ table }}
