{% import "lines/_columns.sql" as read %}
{% set row_number = "row_number() OVER (ORDER BY (SELECT 1))" | sql %}

{# A row is an element of a list, with the other columns of the list's row. #}
{% macro of_lists(rows, items, name, others, numbered, key) %}
(
    SELECT
{% if numbered %}
        basket_id,
{% endif %}
{% for column in others %}
        {{ column.name | id }},
{% endfor %}
        {{ d.unnest }}({{ items.name | id }}) AS {{ name | id }}
    FROM (
        SELECT *{% if numbered %}, {{ key.name | id if key else row_number }} AS basket_id{% endif +%}
        FROM {{ rows }} AS line
    ) AS listed
)
{% endmacro %}

{% macro thirds(rows, columns) %}
-- A row is a column of numbers: its least and greatest, and the two that cut it into thirds of the rows.
WITH numbers AS (
{% for column in columns %}
    SELECT {{ loop.index0 }} AS place, {{ read.money(column) }} AS number FROM {{ rows }} AS line{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
),
ranked AS (
    SELECT place, number, ntile(3) OVER (PARTITION BY place ORDER BY number) AS third FROM numbers WHERE number IS NOT NULL
)
SELECT
    place, min(number) AS lowest, coalesce(min(CASE WHEN third = 2 THEN number END), max(number)) AS first_cut,
    coalesce(min(CASE WHEN third = 3 THEN number END), max(number)) AS second_cut, max(number) AS highest
FROM ranked
GROUP BY place
{% endmacro %}

{% macro answer(column, flags, cut) -%}
{% if column in flags -%}
CASE WHEN lower({{ read.text(column) }}) IN ('true', '1') THEN {{ column.name }} END
{%- elif column in cut -%}
CASE {% for low, interval in cut[column] %}WHEN {{ read.money(column) }} >= {{ low }} THEN {{ column.name ~ "=" ~ interval }} {% endfor %}END
{%- else -%}
{{ column.name ~ "=" }} || {{ read.id(column) }}
{%- endif %}
{%- endmacro %}

{# A row is one value of a row of the user's. A column of true and false gives its name, where true. #}
{% macro of_answers(rows, columns, flags, cut, others) %}
{% set answers = [] %}
{% for column in columns if answers.append(answer(column, flags, cut)) %}{% endfor %}
(
    SELECT *
    FROM (
        SELECT
{% for column in others %}
            {{ column.name | id }},
{% endfor %}
            row_position AS basket_id,
            {{ d.unnest }}({{ d.array(*answers) }}) AS item
        FROM (SELECT *, {{ row_number }} AS row_position FROM {{ rows }} AS line) AS line
    ) AS answered
    WHERE item IS NOT NULL
)
{% endmacro %}

{# A row is a whole order, as a line of one item. #}
{% macro of_orders(rows, numbered) %}
(SELECT *, {% if numbered %}{{ row_number }} AS basket_id, {% endif %}'order' AS item FROM {{ rows }} AS line)
{% endmacro %}
