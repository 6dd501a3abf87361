-- A row is a table or view in one schema of this database.
SELECT table_name AS name
FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_schema) = lower({{ schema }})
