{% import "lines/_columns.sql" as read %}
-- A row is one of the user's, with the columns that the run needs.
SELECT
{% for column in columns %}
{% if not as_text %}
    {{ column.name | id }}
{%- elif column.type == "TIMESTAMP WITH TIME ZONE" %}
    CAST({{ read.timestamp(column) }} AS {{ d.text }}) AS {{ column.name | id }}
{%- else %}
    {{ read.text(column) }} AS {{ column.name | id }}
{%- endif %}{% if not loop.last %},{% endif +%}
{% endfor %}
FROM {{ relation }} AS line
