-- A row is a column of a table or view in one of some schemas. information_schema has no materialised views.
SELECT current_database() AS catalog, nspname AS schema, relname AS name, attname AS column_name
FROM pg_attribute
JOIN pg_class ON pg_class.oid = attrelid
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname IN ({{ schemas | join }}) AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
    AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
