-- The one row says why results cannot go to a schema, if they cannot.
SELECT CASE
    WHEN max(space.oid) IS NULL THEN
        CASE WHEN NOT has_database_privilege(current_database(), 'CREATE') THEN 'the role lacks the CREATE privilege on the database' END
    WHEN NOT bool_and(has_schema_privilege(space.oid, 'USAGE')) THEN 'the role lacks the USAGE privilege on it'
    WHEN count(stored.oid) = 0 THEN
        CASE WHEN NOT bool_and(has_schema_privilege(space.oid, 'CREATE')) THEN 'the role lacks the CREATE privilege on it' END
    WHEN NOT bool_and(has_table_privilege(stored.oid, 'INSERT')) THEN 'the role lacks the INSERT privilege on its tables'
END
FROM pg_namespace AS space
LEFT JOIN pg_class AS stored ON relnamespace = space.oid AND relkind = 'r' AND starts_with(relname, 'stored_')
WHERE nspname = {{ schema }}
