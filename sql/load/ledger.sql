{# The ledger's tables. `ledger` is a `Ledger` of basket/load/ledger.py. #}
{% import "load/digests.sql" as digests %}

{% macro comments() %}
-- A row is a table of the database, with its comment.
SELECT schema_name AS schema, table_name AS name, coalesce(comment, '') AS comment
FROM duckdb_tables()
WHERE database_name = current_database()
{% endmacro %}

{% macro create(ledger) %}
-- Makes the tables that all ledgers of a database share.
CREATE SCHEMA IF NOT EXISTS {{ ledger.table() }};
CREATE OR REPLACE TABLE {{ ledger.table("tables") }} (
    ledger TEXT, table_name TEXT, table_rows BIGINT, settled TEXT, checksums TEXT
);
CREATE OR REPLACE TABLE {{ ledger.table("files") }} (
    ledger TEXT, file INTEGER, first_edition INTEGER, path TEXT, sheet TEXT, sha256 TEXT, bytes BIGINT, rows BIGINT,
    baskets BIGINT, basket_numbers BIGINT[][], loaded_at TIMESTAMP DEFAULT CAST(now() AS TIMESTAMP)
);
CREATE OR REPLACE TABLE {{ ledger.table("lines") }} (ledger TEXT, file INTEGER, key TEXT, digest UBIGINT)
{% endmacro %}

{% macro files(ledger) %}
-- A row is a file that the table took, oldest first.
SELECT * EXCLUDE (ledger, loaded_at) FROM {{ ledger.table("files") }} WHERE ledger = {{ ledger.id }} ORDER BY file
{% endmacro %}

{% macro lines(ledger) %}
{# A row is a line of a basket as a file gave it. File 0 is what the table held when its ledger began. #}
(SELECT file, key, digest, {{ digests.basket() }} AS basket FROM {{ ledger.table("lines") }} WHERE ledger = {{ ledger.id }})
{% endmacro %}

{% macro count_known(ledger, rows) %}
-- The one row counts the lines of the table that a ledger knows.
SELECT count(*) FROM {{ rows }} WHERE digest IN (SELECT digest FROM {{ lines(ledger) }})
{% endmacro %}

{% macro count_baskets(rows) %}
-- A row is a file, with its numbers of lines and baskets.
SELECT file, count(*) AS rows, count(DISTINCT key) AS baskets FROM {{ rows }} GROUP BY file
{% endmacro %}

{% macro add_lines(ledger, rows) %}
-- Records lines as their files gave them.
INSERT INTO {{ ledger.table("lines") }} SELECT {{ ledger.id }}, file, key, digest FROM {{ rows }}
{% endmacro %}

{% macro forget_lines(ledger, files) %}
-- Removes the recorded lines of some files.
DELETE FROM {{ ledger.table("lines") }} WHERE ledger = {{ ledger.id }} AND file IN ({{ files | join }})
{% endmacro %}

{% macro rekeyed(ledger, rows) %}
-- A row is a recorded line under a new key: that of its equal in the table, or else that of its basket's other lines.
WITH keys AS (
    SELECT digest, min(key) AS new_key FROM {{ rows }} GROUP BY digest
),
matched AS (
    SELECT * FROM {{ lines(ledger) }} LEFT JOIN keys USING (digest)
),
baskets AS (
    SELECT basket, min(new_key) AS usual_key FROM matched GROUP BY basket
)
SELECT file, coalesce(new_key, usual_key) AS key, digest FROM matched JOIN baskets USING (basket)
{% endmacro %}

{% macro add_files(ledger, files) %}
-- Records the files that were applied.
INSERT INTO {{ ledger.table("files") }} BY NAME SELECT {{ ledger.id }} AS ledger, * FROM {{ files }}
{% endmacro %}

{% macro save(ledger, name, rows, settled, checksums) %}
-- Records what the files have settled.
DELETE FROM {{ ledger.table("tables") }} WHERE ledger = {{ ledger.id }};
INSERT INTO {{ ledger.table("tables") }} VALUES ({{ ledger.id }}, {{ name }}, {{ rows }}, {{ settled }}, {{ checksums }})
{% endmacro %}

{% macro mark(table, comment) %}
-- Ties a table to its ledger.
COMMENT ON TABLE {{ table }} IS {{ comment }}
{% endmacro %}

{% macro forget(ledger, ids) %}
-- Removes the ledgers of tables that are gone.
{% for name in ("tables", "files", "lines") %}
DELETE FROM {{ ledger.table(name) }} WHERE ledger IN ({{ ids | join }});
{% endfor %}
{% endmacro %}
