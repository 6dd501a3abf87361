{#
Lines reduced to what a comparison needs; `columns` is a `Compared` of basket/load/key.py.

Digests are stored, so they use SHA-1: DuckDB's own hash may differ between its releases.
#}

{# A value as text that stays the same when its column is widened. #}
{% macro spelled(column) -%}
{% set value = column.name | id -%}
{% if column.family in ("float", "decimal") -%}
CASE WHEN {{ value }} = trunc({{ value }}) AND abs({{ value }}) < 1e18 THEN CAST(CAST({{ value }} AS BIGINT) AS TEXT) ELSE CAST({{ value }} AS TEXT) END
{%- elif column.family == "time" -%}
CAST(CAST({{ value }} AS TIMESTAMP) AS TEXT)
{%- else -%}
CAST({{ value }} AS TEXT)
{%- endif %}
{%- endmacro %}

{# NULL if any part is. #}
{% macro joined(columns) -%}
{% for column in columns %}{{ spelled(column) }}{% if not loop.last %} || chr(30) || {% endif %}{% else %}CAST(NULL AS TEXT){% endfor %}
{%- endmacro %}

{# 64 bits of SHA-1. An empty cell counts for nothing, so a column that is added to the table changes no digest. #}
{% macro hashed(columns) -%}
{% if columns -%}
CAST('0x' || sha1(concat(
{% for column in columns %}
    {{ spelled(column) }}, CASE WHEN {{ column.name | id }} IS NOT NULL THEN chr(30) || {{ loop.index }} || chr(30) END{% if not loop.last %},{% endif %}

{% endfor %}
))[:16] AS UBIGINT)
{%- else -%}
CAST(0 AS UBIGINT)
{%- endif %}
{%- endmacro %}

{# The upper 32 bits depend on the sale alone, the lower on every column. #}
{% macro digest(columns) -%}
xor({{ hashed(columns.sale) }}, {{ hashed(columns.others) }} >> 32)
{%- endmacro %}

{# A line without a key is in no basket, so it is compared as a basket of the lines that equal it. #}
{% macro basket() -%}
coalesce(key, chr(31) || digest)
{%- endmacro %}

{% macro for_ledger(table, columns, file) %}
{# A row is a line of a table. #}
(SELECT {{ file }} AS file, {{ joined(columns.key) }} AS key, {{ digest(columns) }} AS digest FROM {{ table }})
{% endmacro %}

{% macro lines(records, columns, file, line) %}
SELECT *, {{ basket() }} AS basket
FROM (
    SELECT
        {{ file }} AS file,
        {{ line }} AS line,
        {{ joined(columns.key) }} AS key,
        {{ digest(columns) }} AS digest,
        hash({% for column in columns.item %}{{ column.name | id }}, {% endfor %}0) AS item,
        {{ joined(columns.store) }} AS store,
        {% if columns.time and columns.time[0].family == "time" %}left({{ joined(columns.time) }}, 10){% else %}{{ joined(columns.time) }}{% endif %} AS day
    FROM {{ records }}
)
{% endmacro %}

{% macro arriving(records, columns) %}
-- A row is a line of the files.
{{ lines(records, columns, "basket_work_file" | sql, "basket_work_line" | sql) }}
{% endmacro %}

{% macro stored(table, columns, baskets) %}
-- A row is a line that the table has of these baskets. Its file is -1.
WITH met_again AS (
    SELECT rowid AS basket_work_line, *
    FROM {{ table }}
    WHERE {{ joined(columns.key) }} IN (SELECT basket FROM {{ baskets }})
    UNION ALL
    SELECT rowid, *
    FROM {{ table }}
    WHERE {{ joined(columns.key) }} IS NULL AND (SELECT bool_or(starts_with(basket, chr(31))) FROM {{ baskets }})
)
{{ lines("met_again" | sql, columns, -1, "basket_work_line" | sql) }}
WHERE basket IN (SELECT basket FROM {{ baskets }})
{% endmacro %}
