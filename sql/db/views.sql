-- A row is a view of the user's, which may read from outside the file. The results' own are left out.
SELECT view_name AS name
FROM duckdb_views()
WHERE NOT internal AND NOT temporary
    AND schema_name NOT IN (SELECT schema_name FROM duckdb_tables() WHERE table_name = 'basket_version')
