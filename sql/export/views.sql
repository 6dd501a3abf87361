-- A row is a results view whose rows belong to runs.
SELECT DISTINCT table_name AS name
FROM duckdb_columns()
WHERE database_name = current_database() AND schema_name = {{ results.schema }} AND column_name = 'run_id'
    AND table_oid IN (SELECT view_oid FROM duckdb_views())
ORDER BY name
