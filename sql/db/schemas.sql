-- A row is a schema of this name.
SELECT 1 FROM information_schema.schemata WHERE catalog_name = current_database() AND lower(schema_name) = lower({{ schema }})
