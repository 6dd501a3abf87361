-- A row is a table or view that the user can name, temporary ones first.
SELECT
    table_catalog AS catalog,
    table_schema AS schema,
    table_name AS name,
    table_type <> 'VIEW' AS stored,
    table_catalog IN (current_database(), 'temp') AS in_reach,
    table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()) AS on_path,
    bool_or(table_name = 'basket_version') OVER (PARTITION BY table_catalog, table_schema) AS results
FROM information_schema.tables
WHERE NOT starts_with(table_name, {{ prefix }}) AND table_schema <> 'basket_ledger'
ORDER BY table_catalog <> 'temp', on_path DESC, table_schema, table_name
