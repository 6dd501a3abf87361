{# The table that is loaded into. `incoming` has the files' typed records, each after its basket_work_file. #}

{% macro schemas() %}
-- A row is a schema of the database.
SELECT schema_name AS name FROM information_schema.schemata WHERE catalog_name = current_database()
{% endmacro %}

{% macro has_tables() %}
-- The one row says whether the database has any table or view.
SELECT count(*) > 0 FROM information_schema.tables WHERE table_catalog = current_database()
{% endmacro %}

{% macro count_rows(table) %}
-- The one row is the size of a table.
SELECT count(*) FROM {{ table }}
{% endmacro %}

{% macro has_point_zero(table, name) %}
-- The one row says whether a column has an id such as 17850.0.
SELECT count(*) > 0 FROM {{ table }} WHERE regexp_full_match({{ name | id }}, '\d+\.0+')
{% endmacro %}

{% macro create(table, incoming, is_empty) %}
-- A row is a record of the files.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT * EXCLUDE (basket_work_file) FROM {{ incoming }}{% if is_empty %} LIMIT 0{% endif %}
{% endmacro %}

{% macro as_stored(incoming, columns, sources) %}
{# A row is a record of the files, with the table's names and types. `sources` has the files' name for each column. #}
{% set has_rowid = "rowid" in columns | map(attribute="name") | map("lower") %}
(
    SELECT
        basket_work_file,
        {# A column of the files may hide DuckDB's own rowid. #}
        {% if has_rowid %}row_number() OVER (){% else %}rowid, rowid{% endif %} AS basket_work_line,
{% for column in columns %}
        CAST({{ sources[column.name] | id if column.name in sources else none }} AS {{ column.type | sql }}) AS {{ column.name | id }},
{% endfor %}
    FROM {{ incoming }}
)
{% endmacro %}

{% macro values(relations, name) %}
-- A row is a value of a column.
{% for relation in relations %}
SELECT DISTINCT CAST({{ name | id }} AS TEXT) AS value FROM {{ relation }} WHERE {{ name | id }} IS NOT NULL{% if not loop.last %} UNION{% endif %}

{% endfor %}
{% endmacro %}

{% macro insert(table, columns, records, chosen) %}
-- Adds the chosen records to the table, in the order of the files.
INSERT INTO {{ table }} BY NAME
SELECT {% for column in columns %}{{ column.name | id }}, {% endfor %}

FROM {{ records }}
{% if chosen %}
WHERE basket_work_line IN (SELECT line FROM {{ chosen }})
ORDER BY basket_work_line
{% endif %}
{% endmacro %}

{% macro add_column(table, name, type) %}
-- Gives the table a column that its earlier files lacked.
ALTER TABLE {{ table }} ADD COLUMN {{ name | id }} {{ type }}
{% endmacro %}

{% macro lost_value(incoming, name, own, stored) %}
-- The one row is an incoming value that the table's column would change, or NULL.
{% set value = name | id %}
{% set type = stored.type | sql %}
SELECT min(CAST({{ value }} AS TEXT))
FROM {{ incoming }}
{% if own == "VARCHAR" and stored.family in ("integer", "decimal", "float") %}
WHERE regexp_replace(CAST(TRY_CAST({{ value }} AS {{ type }}) AS TEXT), '\.0+$', '') IS DISTINCT FROM {{ value }}
{% elif own == "VARCHAR" %}
WHERE TRY_CAST({{ value }} AS {{ type }}) IS NULL
{% elif type == "FLOAT" %}
WHERE TRY_CAST(CAST(TRY_CAST({{ value }} AS FLOAT) AS TEXT) AS {{ own }}) IS DISTINCT FROM {{ value }}
{% else %}
WHERE TRY_CAST(TRY_CAST({{ value }} AS {{ type }}) AS {{ own }}) IS DISTINCT FROM {{ value }}
{% endif %}
{% endmacro %}

{% macro lost_in_table(table, name, own, wider) %}
-- The one row counts the table's values that a wider type would change.
SELECT count(*) FROM {{ table }} WHERE TRY_CAST(TRY_CAST({{ name | id }} AS {{ wider }}) AS {{ own }}) IS DISTINCT FROM {{ name | id }}
{% endmacro %}

{% macro widen(table, name, type) %}
-- Gives a column a type that holds all that it did, and more.
ALTER TABLE {{ table }} ALTER {{ name | id }} TYPE {{ type }}
{% endmacro %}
