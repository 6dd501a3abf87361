{# Expressions that read a user's column, whatever its type. `of` is the alias of its table. #}

{% macro raw(column, of) %}{{ of | id }}.{{ column.name | id }}{% endmacro %}

{# An id as exact text, whatever the column's collation. A whole float is written as an integer. #}
{% macro text(column, of="line") -%}
{{ (d.float_text if column.read_as == "float" else d.exact_text)(raw(column, of)) }}
{%- endmacro %}

{# Whether text is NULL or white space alone. The comparison spares nearly all values the pattern. #}
{% macro blank(value) -%}
({{ value }} IS NULL OR (({{ value }} < '!' OR {{ value }} > '~') AND {{ d.only_spaces(value) }}))
{%- endmacro %}

{# An id as text; NULL where it is blank. #}
{% macro id(column, of="line") -%}
CASE WHEN NOT {{ blank(text(column, of)) }} THEN {{ text(column, of) }} END
{%- endmacro %}

{# An id in a type that is cheap to group by. Test it with `missing`. #}
{% macro key(column, of="line") -%}
{{ text(column, of) if column.read_as in ("text", "float") else raw(column, of) }}
{%- endmacro %}

{% macro missing(column, value) -%}
{% if column.read_as == "text" %}{{ blank(value) }}{% else %}{{ value }} IS NULL{% endif %}
{%- endmacro %}

{# A number that sums exactly (in floats, 0.1 + 0.2 - 0.3 is above zero); NULL where it cannot be read. #}
{% macro number(column, of="line") -%}
{% if column.read_as in ("integer", "decimal") -%}
{{ raw(column, of) }}
{%- elif column.read_as == "float" -%}
{{ d.try_decimal(raw(column, of), 6) }}
{%- else -%}
{{ d.read_decimal(text(column, of)) }}
{%- endif %}
{%- endmacro %}

{# A number of any size; NULL where it cannot be read. #}
{% macro double(column, of="line") -%}
{{ d.read_double(text(column, of)) if column.read_as == "text" else d.as_double(raw(column, of)) }}
{%- endmacro %}

{# Nobody buys a billion of anything: such a quantity is a barcode that was scanned into the wrong field. #}
{% macro is_barcode(column) %}(abs({{ double(column) }}) BETWEEN 1e9 AND 1e300){% endmacro %}

{% macro quantity(column) -%}
CASE WHEN {{ is_barcode(column) }} THEN CAST(sign({{ double(column) }}) AS INTEGER) ELSE {{ number(column) }} END
{%- endmacro %}

{% macro money(column) %}{{ d.as_double(number(column)) }}{% endmacro %}

{# A timestamp, in UTC where the column has a zone; NULL where it cannot be read. #}
{% macro timestamp(column, of="line") -%}
{% if column.read_as == "text" -%}
{{ d.read_timestamp(text(column, of)) }}
{%- elif column.type == "TIMESTAMP WITH TIME ZONE" -%}
{{ d.in_utc(raw(column, of)) }}
{%- else -%}
CAST({{ raw(column, of) }} AS {{ d.timestamp }})
{%- endif %}
{%- endmacro %}
