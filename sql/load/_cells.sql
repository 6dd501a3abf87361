{# Expressions that read a text cell. Import with context: basket/sources/files/cells.py supplies the constants. #}

{#
Trimmed, with ordinary spaces and composed accents; NULL if nothing is left. The test spares most cells the work.
Exports write ="007" to keep a spreadsheet from making it 7.
#}
{% macro tidy(cell) -%}
CASE WHEN {{ cell }} >= '!' AND strlen({{ cell }}) = length({{ cell }}) AND {{ cell }}[-1] >= '#' THEN {{ cell }} ELSE
nullif(nfc_normalize(regexp_replace(regexp_replace(
    regexp_replace({{ cell }}, {{ "[" + no_break_spaces + "]" }}, ' ', 'g'), {{ "^" + edge_space + "|" + edge_space + "$" }}, '', 'g'
), '^="([^"]*)"$', '\1')), '') END
{%- endmacro %}

{% macro is_among(value, words) -%}
lower({{ value }}) IN ({{ words | join }})
{%- endmacro %}

{# The spellings of one column that stand for a value. #}
{% macro values_of(position) -%}
(SELECT value, cells FROM {{ spellings }} WHERE position = {{ position }} AND NOT {{ is_among("value" | sql, no_value) }})
{%- endmacro %}

{# A timestamp, from strptime formats or from a count of days or seconds; NULL where it cannot be read. #}
{% macro moment(value, formats, count) -%}
{% if count -%}
{# A fraction of a day is no more exact than a second. #}
{% set step = 1000000 if count[2] > 1 else 1000 -%}
make_timestamp(CAST((TRY_CAST(replace({{ value }}, ',', '.') AS DOUBLE) - {{ count[1] }}) * {{ count[2] * 1000000 / step }} AS BIGINT) * {{ step }})
{%- elif formats -%}
CAST(try_strptime({{ value }}, [{{ formats | join }}]) AS TIMESTAMP)
{%- else -%}
CAST(NULL AS TIMESTAMP)
{%- endif %}
{%- endmacro %}
