{#
A work table is stored in pieces. In a numbered one, `task_row` has the number of the task that wrote the row above
bit 33, and below it a count of that task's rows.
#}

{# The format is the catalog's own. Delta takes a column name with a space in it only under that property. #}
{% macro store(table, rows, numbered) %}
CREATE TABLE {{ table }} TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
{% if numbered %}
SELECT monotonically_increasing_id() AS task_row, *
FROM (
{{ rows }}
) AS unnumbered
{% else %}
{{ rows }}
{% endif %}
{% endmacro %}

{% macro counts(table, numbered) %}
-- A row counts the rows that one task has written.
{% if numbered %}
SELECT shiftright(task_row, 33) AS task, count(*) AS count FROM {{ table }} GROUP BY 1
{% else %}
SELECT 0 AS task, count(*) AS count FROM {{ table }}
{% endif %}
{% endmacro %}

{# `starts` has the first rowid of each task. #}
{% macro stored_rows(table, numbered, starts) %}
{% if numbered %}
SELECT element_at({{ starts }}, CAST(shiftright(task_row, 33) AS INTEGER) + 1) + (task_row & {{ 2 ** 33 - 1 }}) AS rowid, * EXCEPT (task_row)
{% else %}
SELECT *
{% endif %}
FROM {{ table }}
{% endmacro %}

{% macro of_any_client(schema, prefix) %}
-- A row is a work table of any client.
SHOW TABLES{% if schema %} IN {{ d.quote(*schema) }}{% endif %} LIKE {{ prefix ~ "*" }}
{% endmacro %}
