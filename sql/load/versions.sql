{#
Compares baskets. A version is a basket as one file gives it, or as the table has it (file -1).
The files of this load have the numbers from `first` on.
#}

{% macro baskets_met(arriving, recorded, unfinished) %}
-- A row is a basket of the files, or of an unfinished edition that one of them completes.
SELECT DISTINCT basket FROM {{ arriving }}
{% if unfinished %}
UNION
SELECT basket FROM {{ recorded }} WHERE file IN ({{ unfinished | join }})
{% endif %}
{% endmacro %}

{% macro history(recorded, baskets) %}
-- A row is a line that the ledger has of these baskets. Asking by key lets DuckDB skip most of the ledger.
SELECT file, basket, digest FROM {{ recorded }} WHERE key IN (SELECT basket FROM {{ baskets }})
UNION ALL
SELECT file, basket, digest FROM {{ recorded }} WHERE key IS NULL AND basket IN (SELECT basket FROM {{ baskets }})
{% endmacro %}

{% macro all_lines(arriving, stored, history) %}
{# A row is a line of any version. #}
(
    SELECT file, basket, digest, item, store, day FROM {{ arriving }}
    UNION ALL
    SELECT file, basket, digest, item, store, day FROM {{ stored }}
    UNION ALL
    SELECT file, basket, digest, NULL, NULL, NULL FROM {{ history }}
)
{% endmacro %}

{% macro versions(lines, first) %}
-- A row is an arriving version, or one of a basket that no longer arrives.
WITH versions AS (
    -- A sum ignores the order of the lines and counts their repeats.
    SELECT basket, file, sum(digest) AS content, count(*) AS lines FROM {{ lines }} GROUP BY basket, file
),
baskets AS (
    SELECT
        basket,
        min(file) AS first_file,
        max(file) AS last_file,
        min(content) FILTER (file = -1 OR file >= {{ first }}) = max(content) FILTER (file = -1 OR file >= {{ first }}) AS agrees_now,
        arg_max(content, file) FILTER (file BETWEEN 0 AND {{ first - 1 }}) AS last_recorded
    FROM versions
    GROUP BY basket
)
SELECT
    basket,
    file,
    lines,
    file = first_file AND file >= {{ first }} AS is_new,
    -- It no longer arrives, or its versions differ, or the table has lost it.
    last_file < {{ first }} OR NOT agrees_now OR first_file BETWEEN 0 AND {{ first - 1 }} AS is_contested,
    -- A version that repeats the one before it adds nothing to the ledger.
    file >= {{ first }} AND content IS DISTINCT FROM lag(content, 1, last_recorded) OVER (PARTITION BY basket ORDER BY file) AS is_news
FROM versions JOIN baskets USING (basket)
WHERE file >= {{ first }} OR file = last_file
{% endmacro %}

{% macro count_repeats(versions) %}
-- The one row counts what came again unchanged: baskets, and lines without a key.
SELECT
    count(*) FILTER (NOT starts_with(basket, chr(31))) AS baskets,
    coalesce(sum(lines) FILTER (starts_with(basket, chr(31))), 0) AS keyless_lines
FROM {{ versions }}
WHERE NOT is_new AND NOT is_contested
{% endmacro %}

{% macro contested_lines(lines, versions) %}
-- A row is a line of any version of a basket whose versions differ.
SELECT basket, file, digest, item, store, day
FROM {{ lines }}
WHERE basket IN (SELECT basket FROM {{ versions }} WHERE is_contested)
ORDER BY basket, file
{% endmacro %}

{% macro news(arriving, versions) %}
{# A row is a line of a version that the ledger lacks. #}
(SELECT * FROM {{ arriving }} SEMI JOIN (SELECT basket, file FROM {{ versions }} WHERE is_news) AS news USING (basket, file))
{% endmacro %}

{% macro changed_lines(lines, changes, count) %}
-- A row is a line that a change takes: of equal lines, the first `count`.
SELECT line, digest
FROM (
    SELECT line, digest, {{ count | id }} AS wanted, row_number() OVER (PARTITION BY basket, digest ORDER BY line) AS copy
    FROM {{ lines }} JOIN {{ changes }} USING (basket, digest)
)
WHERE copy <= wanted
{% endmacro %}

{% macro lines_to_add(arriving, versions, changes) %}
-- A row is an arriving line that the table takes: those of new baskets, and those that changes add.
SELECT line, digest
FROM {{ arriving }}
SEMI JOIN (SELECT basket, file FROM {{ versions }} WHERE is_new AND NOT is_contested) AS new USING (basket, file)
UNION ALL
{{ changed_lines(arriving, changes, "added") }}
{% endmacro %}
