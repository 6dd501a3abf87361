{# Making and dropping tables: work tables, and those that a user asks for. #}

{% macro fill(table, rows, appends) %}
{% if appends %}INSERT INTO {{ table }}{% else %}CREATE OR REPLACE {% if not table.in_work_file %}TEMP {% endif %}TABLE {{ table }} AS{% endif +%}
{{ rows }}
{% endmacro %}

{% macro create_table(table, rows) %}
-- The rows of a query, in a table that stays.
CREATE TABLE {{ table }} AS
{{ rows }}
{% endmacro %}

{% macro drop_table(table) %}
-- Makes way for a table of the same name.
DROP TABLE {{ table }}
{% endmacro %}
