{# The ledger's tables. `own` maps their plain names to the full ones. #}
{% import "load/digests.sql" as digests %}

{% macro comments() %}
-- A row is a table of the database, with its comment.
SELECT schema_name AS schema, table_name AS name, coalesce(comment, '') AS comment
FROM duckdb_tables()
WHERE database_name = current_database()
{% endmacro %}

{% macro create(schema, own) %}
-- Makes the tables that all ledgers of a database share.
CREATE SCHEMA IF NOT EXISTS {{ schema }};
CREATE OR REPLACE TABLE {{ own["tables"] }} (
    ledger TEXT, table_name TEXT, table_rows BIGINT, settled TEXT, checksums TEXT
);
CREATE OR REPLACE TABLE {{ own["files"] }} (
    ledger TEXT, file INTEGER, path TEXT, sheet TEXT, sha256 TEXT, bytes BIGINT, rows BIGINT,
    baskets BIGINT, basket_numbers BIGINT[][], loaded_at TIMESTAMP DEFAULT CAST(now() AS TIMESTAMP)
);
CREATE OR REPLACE TABLE {{ own["lines"] }} (ledger TEXT, file INTEGER, key TEXT, digest UBIGINT)
{% endmacro %}

{% macro files(own, id) %}
-- A row is a file that the table took, oldest first.
SELECT path, sheet, sha256, bytes, file, rows, baskets, basket_numbers FROM {{ own["files"] }} WHERE ledger = {{ id }} ORDER BY file
{% endmacro %}

{% macro last_loaded(own, id) %}
-- The one row is the time of the last load, in nanoseconds.
SELECT coalesce(epoch_ns(max(loaded_at)), 0) FROM {{ own["files"] }} WHERE ledger = {{ id }}
{% endmacro %}

{% macro lines(own, id) %}
{#
A row is a line as a file gave it. File 0 is what the table held when its digests began.
A row without a digest is a basket that had lost lines by then.
#}
(SELECT file, key, digest, {{ digests.mark() }} AS mark FROM {{ own["lines"] }} WHERE ledger = {{ id }})
{% endmacro %}

{% macro history(recorded, table, arriving, digested) %}
-- A row is a recorded line of the arriving baskets, with how many of its copies the table has lost.
WITH given AS (
    -- Asking by key lets DuckDB skip most of the ledger.
    SELECT * FROM {{ recorded }} WHERE key IN (SELECT key FROM {{ arriving }})
    UNION ALL
    SELECT * FROM {{ recorded }} WHERE key IS NULL AND mark IN (SELECT mark FROM {{ arriving }})
),
copies AS (
    SELECT key, digest, mark, count(*) OVER (PARTITION BY mark, file) AS copies FROM given
),
met_again AS (
    SELECT * FROM {{ table }} WHERE {{ digests.joined(digested.key) }} IN (SELECT key FROM given)
    UNION ALL
    SELECT * FROM {{ table }} WHERE {{ digests.joined(digested.key) }} IS NULL AND EXISTS (FROM given WHERE given.key IS NULL)
),
held AS (
    SELECT {{ digests.mark() }} AS mark, count(*) AS held FROM {{ digests.for_ledger("met_again" | sql, digested, 0) }} GROUP BY ALL
)
SELECT key, digest, mark, max(copies) - coalesce(max(held), 0) AS gone
FROM copies LEFT JOIN held USING (mark)
GROUP BY key, digest, mark
{% endmacro %}

{% macro news(arriving, history) %}
{# A row is an arriving line that the ledger lacks, from the first file that has it. #}
(
    SELECT * FROM {{ arriving }} ANTI JOIN {{ history }} USING (mark, digest)
    QUALIFY file = min(file) OVER (PARTITION BY digest)
    ORDER BY line
)
{% endmacro %}

{% macro torn_line(recorded, arriving, earlier, file) %}
-- The one row is the one line of an earlier file that the file which continues it lacks, or NULL.
SELECT CASE WHEN count(*) = 1 THEN max(digest) END
FROM {{ recorded }}
WHERE file = {{ earlier }} AND digest NOT IN (SELECT digest FROM {{ arriving }} WHERE file = {{ file }})
{% endmacro %}

{% macro count_baskets(recorded) %}
-- The one row counts the recorded baskets.
SELECT count(DISTINCT key) FROM {{ recorded }}
{% endmacro %}

{% macro add_lines(own, id, rows, digests) %}
-- Records lines as their files gave them, in place of those with these digests.
{% if digests %}
DELETE FROM {{ own["lines"] }} WHERE ledger = {{ id }} AND digest IN ({{ digests | join }});
{% endif %}
INSERT INTO {{ own["lines"] }} SELECT {{ id }}, file, key, digest FROM {{ rows }}
{% endmacro %}

{% macro forget_lines(own, id) %}
-- Removes the recorded lines.
DELETE FROM {{ own["lines"] }} WHERE ledger = {{ id }}
{% endmacro %}

{% macro renewed(recorded, rows) %}
-- A row is a line of the table, or stands without a digest for a basket that has lost lines.
WITH given AS (
    SELECT key, mark, count(*) AS copies, bool_or(digest IS NULL) AS had_lost FROM {{ recorded }} GROUP BY key, mark, file
),
baskets AS (
    SELECT key, sum(copies) AS lines, bool_or(had_lost) AS had_lost
    FROM (SELECT key, max(copies) AS copies, bool_or(had_lost) AS had_lost FROM given GROUP BY key, mark)
    GROUP BY key
)
SELECT * FROM {{ rows }}
UNION ALL
SELECT 0, key, NULL
FROM baskets LEFT JOIN (SELECT key, count(*) AS held FROM {{ rows }} GROUP BY key) USING (key)
WHERE key IS NOT NULL AND (had_lost OR lines > coalesce(held, 0))
{% endmacro %}

{% macro add_files(own, id, files) %}
-- Records the files that were applied.
INSERT INTO {{ own["files"] }} BY NAME SELECT {{ id }} AS ledger, * FROM {{ files }}
{% endmacro %}

{% macro save(own, id, name, rows, settled, checksums) %}
-- Records what the files have settled.
DELETE FROM {{ own["tables"] }} WHERE ledger = {{ id }};
INSERT INTO {{ own["tables"] }} VALUES ({{ id }}, {{ name }}, {{ rows }}, {{ settled }}, {{ checksums }})
{% endmacro %}

{% macro mark(table, comment) %}
-- Ties a table to its ledger.
COMMENT ON TABLE {{ table }} IS {{ comment }}
{% endmacro %}

{% macro forget(own, ids) %}
-- Removes the ledgers of tables that are gone.
{% for name in ("tables", "files", "lines") %}
DELETE FROM {{ own[name] }} WHERE ledger IN ({{ ids | join }});
{% endfor %}
{% endmacro %}
