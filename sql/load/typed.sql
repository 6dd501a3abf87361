{# A row is a record with its final names and types, after the number of its file. #}
{% import "load/_cells.sql" as cell with context %}
{% import "load/_numbers.sql" as number %}
{% macro read(plan, value) -%}
{% if plan.how == "id" -%}
CASE WHEN ends_with({{ value }}, '0') THEN regexp_replace({{ value }}, '^(\d+)\.0+$', '\1') ELSE {{ value }} END
{%- elif plan.how == "list" -%}
{{ cell.items(value) }}
{%- elif plan.how == "plain_number" -%}
{{ value }}
{%- elif plan.how == "number" -%}
{{ number.value(number.bare(value), plan.mark) }}
{%- elif plan.reading and plan.reading.is_iso -%}
CAST({{ value }} AS TIMESTAMP)
{%- elif plan.reading -%}
{{ cell.moment(value, plan.reading) }}
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}
(
    SELECT
        part + {{ first_file }} AS basket_work_file,
{% for plan in plans %}
{% set value = "c%d" | format(plan.position) | sql %}
{% if plan.how == "stored" %}
        {{ value }}
{%- else %}
        CAST({% if plan.missing %}CASE WHEN NOT {{ cell.is_among(value, plan.missing) }} THEN {{ read(plan, value) }} END{% else %}{{ read(plan, value) }}{% endif %} AS {{ plan.type | sql }})
{%- endif %} AS {{ plan.name | id }}{% if not loop.last %},{% endif %}

{% endfor %}
    FROM (
        SELECT
            part,
{% for plan in plans %}
{% set raw = "c%d" | format(plan.position) | sql %}
            {{ cell.tidy(raw) if plan.tidy else raw }} AS {{ raw }},
{% endfor %}
        FROM {{ cells }}
    )
)
