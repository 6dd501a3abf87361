-- A row is a table or view that has one of the demo's names.
SELECT table_name AS name, table_comment AS comment
FROM information_schema.tables
WHERE list_contains({{ names }}, lower(table_name))
    AND (table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()))
