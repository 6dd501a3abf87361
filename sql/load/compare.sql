{#
What sql/load/rule.sql judges. A version is a basket as one file gives it, or as the table has it (file -1).
`columns` is a `Compared` of basket/load/key.py.
#}
{% import "load/digests.sql" as digests %}

{% macro hashed(columns) -%}
hash(hash({% for column in columns %}{{ column.name | id }}, {% endfor %}0))
{%- endmacro %}

{# A line without a key is in no basket, so it is compared as a basket of the lines that equal it. #}
{% macro basket(columns) -%}
coalesce({{ digests.joined(columns.key) }}, chr(31) || {{ hashed(columns.sale) }})
{%- endmacro %}

{% macro lines(records, columns, digested) %}
-- A row is a line, as hashes. Later lines have higher numbers, and stored ones are below zero.
{% set is_refund -%}
coalesce(false
{%- for column in columns.signed %} OR {{ column.name | id }} < 0{% endfor %}
{%- for name, values in columns.refunds.items() %} OR CAST({{ name | id }} AS TEXT) IN ({{ values | join }}){% endfor %}, false)
{%- endset %}
{% set unpriced = (columns.sale + columns.gained) | reject("in", columns.figures) | list %}
SELECT *, {{ digests.mark() }} AS mark
FROM (
    SELECT
        basket_work_file AS file,
        basket_work_line AS line,
        {{ basket(columns) }} AS basket,
        hash(hash({{ hashed(columns.sale) }}, {{ is_refund }})) AS sale,
        {{ hashed(columns.sale + columns.gained + columns.status) }} AS content,
        {{ digests.joined(digested.key) }} AS key,
        {{ digests.digest(digested) }} AS digest,
{% for column in columns.gained %}
        CASE WHEN {{ column.name | id }} IS NOT NULL THEN hash({{ column.name | id }}) END AS gained_{{ loop.index0 }},
{% endfor %}
        {{ hashed(columns.status) }} AS status,
        {{ hashed(columns.states) }} AS state,
{% for column in columns.events %}
        CASE WHEN {{ column.name | id }} IS NOT NULL THEN hash({{ column.name | id }}) END AS event_{{ loop.index0 }},
{% endfor %}
        {{ is_refund }} AS is_refund,
        {# Without a known item, any line may be another one, corrected. #}
        hash({{ hashed(columns["items"]) }}, {{ is_refund }}) AS item,
        hash({{ hashed(unpriced) }}, {{ is_refund }}) AS unpriced,
{% for column in columns.places %}
        CAST({{ column.name | id }} AS {{ ("DATE" if column.family == "time" else "TEXT") | sql }}) AS place_{{ loop.index0 }},
{% endfor %}
        rowid AS stored_row
    FROM {{ records }}
)
{% endmacro %}

{% macro files(arriving, covered) %}
-- A row is a file. `covered` has how many of its lines came with the file that it continues.
SELECT
    file,
    count(*) AS rows,
    count(DISTINCT basket) FILTER (NOT starts_with(basket, chr(31))) AS baskets,
    min(line) AS first,
    max(line) AS last,
    first + CASE file {% for file, rows in covered.items() %}WHEN {{ file }} THEN {{ rows }} {% endfor %}WHEN 0 THEN 0 ELSE 0 END AS first_new
FROM {{ arriving }}
GROUP BY file
{% endmacro %}

{% macro stored(table, columns, digested, arriving, torn) %}
-- A row is a line that the table has of the arriving baskets, or a torn one: the last of a half-written file.
WITH met_again AS (
    SELECT -1 AS basket_work_file, -row_number() OVER (ORDER BY rowid DESC) AS basket_work_line, rowid, COLUMNS(lambda name: lower(name) <> 'rowid')
    FROM {{ table }}
    WHERE {{ basket(columns) }} IN (SELECT basket FROM {{ arriving }})
{% if torn %}
        OR {{ digests.digest(digested) }} IN ({{ torn | join }})
{% endif %}
)
SELECT
    *,
    stored_row = (SELECT max(rowid) FROM {{ table }}) AS is_at_edge,
    {%+ if torn %}digest NOT IN ({{ torn | join }}) OR line < max(line) OVER (PARTITION BY digest){% else %}true{% endif %} AS is_held
FROM ({{ lines("met_again" | sql, columns, digested) }})
{% endmacro %}

{% macro versions(arriving, stored, history, files, copies, adds_all) %}
-- A row is an arriving version, and the round in which it is judged. One that is plainly new or unchanged has none.
WITH lines AS (
    SELECT
        basket, file, sale, content,
        line < first_new OR mark IN (SELECT mark FROM {{ history }} WHERE gone > 0)
            OR coalesce(key IN (SELECT key FROM {{ history }} WHERE digest IS NULL), false) AS has_history
    FROM {{ arriving }} JOIN {{ files }} USING (file)
    UNION ALL
    SELECT basket, file, sale, content, false FROM {{ stored }} WHERE is_held
),
versions AS (
    -- A sum ignores the order of the lines and counts their repeats.
    SELECT basket, file, sum(sale) AS sale, sum(content) AS content, bool_or(has_history) AS has_history
    FROM lines
    GROUP BY basket, file
),
compared AS (
    SELECT
        basket,
        file,
        starts_with(basket, chr(31)) AS is_keyless,
        list_contains(CAST({{ copies }} AS INTEGER[]), file) AS is_copy,
        file = min(file) OVER of_basket OR ({{ adds_all }} AND NOT is_copy) AS is_first,
        NOT is_first AND NOT is_keyless AND sale = lag(sale) OVER in_turn AS is_whole,
        bool_or(has_history) OVER in_turn
            OR (NOT is_first AND (is_keyless OR min(content) OVER in_turn <> max(content) OVER in_turn)) AS is_contested
    FROM versions
    WINDOW of_basket AS (PARTITION BY basket), in_turn AS (PARTITION BY basket ORDER BY file)
)
SELECT
    basket,
    file,
    is_keyless,
    is_first,
    is_copy,
    bool_or(is_whole) OVER (PARTITION BY file) AS file_overlaps,
    bool_or(is_whole OR is_first) OVER (PARTITION BY file) AS file_is_export,
    CASE WHEN is_contested THEN count(*) FILTER (is_contested) OVER (PARTITION BY basket ORDER BY file) END AS round
FROM compared
WHERE file > -1
{% endmacro %}

{% macro count_versions(versions) %}
-- The one row has the number of rounds, and of the versions that are plainly unchanged.
SELECT coalesce(max(round), 0) AS rounds, count(*) FILTER (round IS NULL AND NOT is_first) AS skipped FROM {{ versions }}
{% endmacro %}

{% macro contested_lines(arriving, stored, history, files, versions, columns, digested) %}
{# A ledger of release 0.2.0 took any unknown column for a status. Where one tells sales apart, the whole digest counts. #}
{% set no_status = digested.others | reject("in", columns.status) | list %}
{% set by_digest = no_status and (no_status == digested.others or columns.key != digested.key) %}
-- A row is a stored line, or an arriving one of a basket that has to be judged. `is_held` is what the table is to hold.
WITH marks AS (
    SELECT mark, max(gone) AS gone FROM {{ history }} GROUP BY mark
)
SELECT
    arriving.*,
    {%+ if by_digest %}if(digest IN (SELECT digest FROM {{ history }}), gone, 0){% else %}coalesce(gone, 0){% endif %} AS gone,
    coalesce(key IN (SELECT key FROM {{ history }} WHERE digest IS NULL), false) AS is_doubtful,
    line < first_new AS is_covered,
    line IN (first, last) AS is_at_edge,
    line = first AS opens_file,
    is_first AND round IS NULL AS is_held,
    false AS is_edited,
    false AS is_replaced
FROM {{ arriving }} AS arriving
JOIN {{ versions }} USING (basket, file)
JOIN {{ files }} USING (file)
LEFT JOIN marks USING (mark)
WHERE basket IN (SELECT basket FROM {{ versions }} WHERE round = 1)
UNION ALL BY NAME
SELECT
    *,
    false AS is_covered,
    false AS opens_file,
    key IS NOT NULL AND digest NOT IN (SELECT digest FROM {{ history }} WHERE digest IS NOT NULL) AS is_edited,
    false AS is_replaced
FROM {{ stored }}
{% endmacro %}

{% macro lines_to_add(arriving, versions, lines) %}
-- A row is an arriving line that the table takes.
SELECT line
FROM {{ arriving }}
SEMI JOIN (SELECT basket, file FROM {{ versions }} WHERE is_first) AS new USING (basket, file)
ANTI JOIN {{ lines }} USING (line)
UNION ALL
SELECT line FROM {{ lines }} WHERE file > -1 AND is_held
{% endmacro %}

{% macro rows_in_span(table, records, columns, file) %}
-- The one row counts the rows that came before a file, between its first and its last time.
{% set times = columns.places | selectattr("family", "eq", "time") | list %}
{% set names %}{% for column in times %}, {{ column.name | id }}{% endfor %}{% endset %}
WITH timed AS (
    SELECT -1 AS basket_work_file{{ names }} FROM {{ table }}
    UNION ALL
    SELECT basket_work_file{{ names }} FROM {{ records }}
)
SELECT count(*)
FROM timed
WHERE basket_work_file < {{ file }}
{% for column in times %}
    {% set own %}({{ column.name | id }}) FROM {{ records }} WHERE basket_work_file = {{ file }}{% endset %}
    AND coalesce({{ column.name | id }} BETWEEN (SELECT min{{ own }}) AND (SELECT max{{ own }}), true)
{% endfor %}
{% endmacro %}

{% macro delete(table, columns, lines) %}
-- Removes the lines that the table loses. If it has a column named rowid, only their content tells them apart.
{% set lost %}{{ lines }} WHERE file = -1 AND NOT is_held{% endset %}
DELETE FROM {{ table }}
WHERE rowid IN (SELECT stored_row FROM {{ lost }})
    AND {{ hashed(columns.sale + columns.gained + columns.status) }} IN (SELECT content FROM {{ lost }})
{% endmacro %}

{% macro differing(table, records, columns, basket) %}
-- The one row names the columns that have one value in each version of a basket, and not the same in all.
{% set marks = (columns.places + columns.sale + columns.gained + columns.events) | unique(attribute="name", case_sensitive=true) | reject("in", columns["items"] + columns.figures) | list %}
{% set names %}{% for column in marks %}, {{ column.name | id }}{% endfor %}{% endset %}
WITH lines AS (
    SELECT -1 AS basket_work_file{{ names }} FROM {{ table }} WHERE {{ digests.joined(columns.key) }} = {{ basket }}
    UNION ALL
    SELECT basket_work_file{{ names }} FROM {{ records }} WHERE {{ digests.joined(columns.key) }} = {{ basket }}
),
versions AS (
    SELECT count(*) AS basket_work_lines{% for column in marks %}, list(DISTINCT {{ column.name | id }}) AS {{ column.name | id }}{% endfor %}

    FROM lines
    GROUP BY basket_work_file
)
SELECT [
{% for column in marks %}
    CASE WHEN max(len({{ column.name | id }})) = 1 AND count(DISTINCT {{ column.name | id }}) > 1 THEN {{ column.name }} END,
{% endfor %}
    CASE WHEN count(*) = 0 THEN '' END
]
FROM versions
{% endmacro %}
