{# Expressions that read a text cell. For `tidy`, import with context: basket/load/cells.py supplies the constants. #}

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

{# A timestamp, by a `Reading` of basket/load/dates.py; NULL where it cannot be read. #}
{% macro moment(value, reading) -%}
{% if reading.count -%}
{% set origin, unit = reading.count[1:] -%}
{# A fraction of a day is no more exact than a second. #}
{% set step = 1000000 if unit > 1 else 1000 -%}
make_timestamp(CAST((TRY_CAST(replace({{ value }}, ',', '.') AS DOUBLE) - {{ origin }}) * {{ unit * 1000000 / step }} AS BIGINT) * {{ step }})
{%- elif reading.drops_offset -%}
CAST(try_strptime(regexp_replace({{ value }}, '(:\d\d[\d.,]*(?: ?[AaPp][Mm])? ?)[-+]\d\d(?::?\d\d)?$', '\1'), [{{ reading.formats | join }}]) AS TIMESTAMP)
{%- elif reading.formats -%}
CAST(try_strptime({{ value }}, [{{ reading.formats | join }}]) AS TIMESTAMP)
{%- else -%}
CAST(NULL AS TIMESTAMP)
{%- endif %}
{%- endmacro %}

{# The items of a list, without empty ones. basket/load/lists.py has the grammar. #}
{% macro items(value) -%}
list_filter(
    list_transform(
        CASE
            WHEN json_valid({{ value }}) THEN json_extract_string({{ value }}, '$[*]')
            ELSE list_transform(
                regexp_extract_all(
                    regexp_replace(regexp_replace({{ value }}, {{ grammar.list }}, '\1\2\3'), {{ grammar.numpy_scalar }}, '\1', 'g'),
                    {{ grammar.item }}
                ),
                lambda item: CASE
                    WHEN regexp_full_match(item, {{ grammar.quoted }}) THEN regexp_replace(item[2:-2], {{ grammar.escape }}, '\1', 'g')
                    ELSE nullif(item, {{ grammar.no_item }})
                END
            )
        END,
        lambda item: nfc_normalize(trim(item))
    ),
    lambda item: item <> ''
)
{%- endmacro %}
