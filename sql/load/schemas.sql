-- A row is a schema of the database.
SELECT schema_name AS name FROM information_schema.schemata WHERE catalog_name = current_database()
