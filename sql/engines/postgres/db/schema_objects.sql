-- A row is a table or view in one schema, whether or not the role may read it.
SELECT relname AS name
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = {{ schema }} AND relkind IN ('r', 'p', 'v', 'm', 'f')
