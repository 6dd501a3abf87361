-- A row is a results view whose rows belong to runs.
SELECT table_name AS name
FROM information_schema.tables
JOIN information_schema.columns USING (table_catalog, table_schema, table_name)
WHERE table_catalog = current_database() AND {{ d.is_name("table_schema", [results.schema] | join) }}
    AND table_type = 'VIEW' AND column_name = 'run_id'
ORDER BY name
