{# Looking into a schema of this database, and making one. #}

{% macro named(schema) %}
-- A row is a schema of this name.
SELECT 1
FROM information_schema.schemata
WHERE catalog_name = current_database() AND lower(schema_name) = lower({{ schema }})
{% endmacro %}

{% macro objects(schema) %}
-- A row is a table or view in one schema of this database.
SELECT table_name AS name
FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_schema) = lower({{ schema }})
{% endmacro %}

{% macro create(catalog, schema) %}
-- A file named like the schema would make the bare name ambiguous.
CREATE SCHEMA {{ catalog | id }}.{{ schema | id }}
{% endmacro %}
