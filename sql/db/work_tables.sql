-- A row is a work table of this connection.
SELECT table_name AS name
FROM duckdb_tables()
WHERE temporary AND starts_with(table_name, {{ prefix }})
