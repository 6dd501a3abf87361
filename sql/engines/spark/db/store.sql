{# That id has the task's number above bit 33, and below it a count of the task's rows. #}
{# The format is the catalog's own. Delta takes a column name with a space in it only under that property. #}
CREATE TABLE {{ table }} TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS
{% if numbered %}
SELECT monotonically_increasing_id() AS task_row, *
FROM (
{{ rows }}
) AS unnumbered
{% else %}
{{ rows }}
{% endif %}
