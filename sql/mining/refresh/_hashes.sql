{#
A hash of some columns of a row, fit to be summed. DuckDB's own hash gives two long texts the same value one time in 256
if they differ only in every eighth byte, so these are hashed at a second offset too.
#}
{% macro row_hash(columns) -%}
hash(hash(1
{%- for column in columns %}, {% if column.family in ("text", "other") -%}
{% set text = "CAST(%s AS TEXT)" % (column.name | id) %}
hash({{ text | sql }}), CASE WHEN strlen({{ text | sql }}) > 8 THEN hash('....' || {{ text | sql }}) END
{%- else %}{{ column.name | id }}{% endif %}
{%- endfor %}))
{%- endmacro %}
