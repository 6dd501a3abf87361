-- The one row has the file of the current database; NULL if it is in memory.
SELECT path FROM duckdb_databases() WHERE database_name = current_database()
