{# Making work tables. #}

{% macro fill(table, rows, appends) %}
{% if appends %}INSERT INTO {{ table }}{% else %}CREATE TEMP TABLE {{ table }} AS{% endif +%}
{% if table.numbered %}
SELECT row_number() OVER () - 1 + {{ table.rows }} AS rowid, *
FROM (
{{ rows }}
) AS unnumbered
{% else %}
{{ rows }}
{% endif %}
{% endmacro %}

{% macro empty_table(table, columns) %}
-- A work table for rows that the client sends.
CREATE TEMP TABLE {{ table }} (
{% for name, type in columns %}
    {{ name | id }} {{ type }}{% if type.startswith("TEXT") %} COLLATE "C"{% endif %}{% if not loop.last %},{% endif +%}
{% endfor %}
)
{% endmacro %}
