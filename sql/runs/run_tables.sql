-- A row is a table of the results that holds rows by run.
SELECT table_name AS name
FROM information_schema.tables
JOIN information_schema.columns USING (table_catalog, table_schema, table_name)
WHERE table_catalog = current_database() AND {{ d.is_name('table_schema', [schema] | join) }}
    AND table_type = 'BASE TABLE' AND starts_with(table_name, 'stored_') AND column_name = 'run_id'
ORDER BY table_name
