{# What the ledger keeps of a line. `digested` is a `Digested` of basket/load/ledger.py. #}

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

{# DuckDB's own hash, which is fast but may differ between its releases. Widening a number or a date leaves it alone. #}
{% macro hashed(columns) -%}
hash(hash({% for column in columns -%}
CAST({{ column.name | id }} AS {{ {"integer": "DOUBLE", "decimal": "DOUBLE", "float": "DOUBLE", "time": "TIMESTAMP"}.get(column.family, "TEXT") | sql }}), {% endfor %}0))
{%- endmacro %}

{# 64 bits of SHA-1. An empty cell counts for nothing. #}
{% macro sha1(columns) -%}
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

{# The upper 32 bits depend on the sale alone, the lower on its status too. #}
{% macro digest(digested) -%}
{% set of = sha1 if digested.is_sha1 else hashed -%}
xor({{ of(digested.sale) }}, {{ of(digested.others) }} >> 32)
{%- endmacro %}

{# A line whatever its status. 32 bits tell the lines of one basket apart, but not those of a whole table. #}
{% macro mark() -%}
hash(key, CASE WHEN key IS NULL THEN digest ELSE digest >> 32 END)
{%- endmacro %}

{% macro for_ledger(table, digested, file) %}
{# A row is a line of a table. #}
(SELECT {{ file }} AS file, {{ joined(digested.key) }} AS key, {{ digest(digested) }} AS digest FROM {{ table }})
{% endmacro %}

{% macro fingerprint() %}
-- The one row changes when DuckDB's hash does.
SELECT hash('', 'tea', 'a name of more than sixteen bytes', CAST(1.5 AS DOUBLE), TIMESTAMP '2024-01-31 12:00:00', CAST(NULL AS TEXT), 0)
{% endmacro %}
