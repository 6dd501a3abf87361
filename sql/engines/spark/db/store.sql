{# That id has the task's number above bit 33, and below it a count of the task's rows. #}
CREATE TABLE {{ table }} USING parquet AS
{% if numbered %}
SELECT monotonically_increasing_id() AS task_row, *
FROM (
{{ rows }}
) AS unnumbered
{% else %}
{{ rows }}
{% endif %}
