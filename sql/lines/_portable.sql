{# Expressions for statements that run where the user's tables are, which may be a database that is only read. #}
{% import "lines/_columns.sql" as read %}

{# A key, in a form that can be compared with the column `other`. #}
{% macro comparable(column, of, other) -%}
{{ read.raw(column, of) if column.read_as == other.read_as == "integer" else read.text(column, of) }}
{%- endmacro %}

{# NULL where blank. #}
{% macro present(column, of="line") -%}
{{ read.id(column, of) if column.read_as == "text" else read.raw(column, of) }}
{%- endmacro %}
