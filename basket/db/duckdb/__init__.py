"""DuckDB: a file, or a connection that the user lends."""
