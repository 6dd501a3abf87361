"""Any other database, whose lines are streamed into a temporary DuckDB."""
