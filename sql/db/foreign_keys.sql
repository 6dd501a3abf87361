-- A row is a foreign key of one table. DuckDB allows one only within a schema.
SELECT
    constraint_column_names AS columns, database_name AS catalog, schema_name AS schema, referenced_table AS name,
    referenced_column_names AS referred
FROM duckdb_constraints()
WHERE constraint_type = 'FOREIGN KEY' AND [database_name, schema_name, table_name] = {{ table.parts }}
ORDER BY constraint_index
