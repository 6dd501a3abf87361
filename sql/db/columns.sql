-- A row is a column of a table or view in one of some schemas.
SELECT table_catalog AS catalog, table_schema AS schema, table_name AS name, column_name
FROM information_schema.columns
WHERE table_schema IN ({{ schemas | join }})
ORDER BY ordinal_position
