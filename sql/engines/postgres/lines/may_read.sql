-- The one row is whether the user may read a table. Trying it would end the transaction.
SELECT count(*) > 0
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE format('"%s"."%s"."%s"', current_database(), nspname, relname) = {{ relation }}
    AND has_schema_privilege(pg_namespace.oid, 'USAGE') AND has_table_privilege(pg_class.oid, 'SELECT')
