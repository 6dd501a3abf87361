-- A row is a table or view that the user can name, those on the search path first.
SELECT
    current_database() AS catalog,
    nspname AS schema,
    relname AS name,
    relkind IN ('r', 'p', 'm') AS stored,
    TRUE AS in_reach,
    pg_table_is_visible(pg_class.oid) AS on_path,
    bool_or(relname = 'basket_version') OVER (PARTITION BY nspname) AS results
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
    AND NOT pg_is_other_temp_schema(relnamespace) AND NOT starts_with(relname, {{ prefix }})
ORDER BY on_path DESC, nspname, relname
