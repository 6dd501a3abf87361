{# Expressions that read a user's column, whatever its type. `of` is the alias of its table. #}

{% macro raw(column, of) %}{{ of | id }}.{{ column.name | id }}{% endmacro %}

{# An id as exact text, whatever the column's collation. A whole float is written as an integer. #}
{% macro text(column, of="line") -%}
{% if column.family == "float" -%}
CASE WHEN isfinite({{ raw(column, of) }}) THEN regexp_replace(CAST({{ raw(column, of) }} + 0 AS TEXT), '\.0$', '') END
{%- else -%}
CAST({{ raw(column, of) }} AS TEXT) COLLATE "binary"
{%- endif %}
{%- endmacro %}

{# Whether text is NULL or white space alone. The comparison spares nearly all values the pattern. #}
{% macro blank(value) -%}
({{ value }} IS NULL OR (({{ value }} < '!' OR {{ value }} > '~') AND regexp_full_match({{ value }}, '[\s\p{Z}]*')))
{%- endmacro %}

{# An id as text; NULL where it is blank. #}
{% macro id(column, of="line") -%}
CASE WHEN NOT {{ blank(text(column, of)) }} THEN {{ text(column, of) }} END
{%- endmacro %}

{# An id in a type that is cheap to group by. Test it with `missing`. #}
{% macro key(column, of="line") -%}
{{ text(column, of) if column.family in ("text", "float") else raw(column, of) }}
{%- endmacro %}

{% macro missing(column, value) -%}
{% if column.family == "text" %}{{ blank(value) }}{% else %}{{ value }} IS NULL{% endif %}
{%- endmacro %}

{# A number that sums exactly (in floats, 0.1 + 0.2 - 0.3 is above zero); NULL where it cannot be read. #}
{% macro number(column, of="line") -%}
{% if column.family in ("integer", "decimal") -%}
{{ raw(column, of) }}
{%- else -%}
TRY_CAST({{ raw(column, of) }} AS DECIMAL(18, 6))
{%- endif %}
{%- endmacro %}

{# A timestamp, in UTC where the column has a zone; NULL where it cannot be read. #}
{% macro timestamp(column, of="line") -%}
{% if column.type == "TIMESTAMP WITH TIME ZONE" -%}
timezone('UTC', {{ raw(column, of) }})
{%- else -%}
TRY_CAST({{ raw(column, of) }} AS TIMESTAMP)
{%- endif %}
{%- endmacro %}
