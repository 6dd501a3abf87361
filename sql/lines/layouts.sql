{% import "lines/_columns.sql" as read %}
{% set row_number = "row_number() OVER (ORDER BY (SELECT 1))" | sql %}

{# A row is an item of a list, or of several columns, with the other columns of its row. #}
{% macro of_lists(rows, items, name, others, numbered, key) %}
{% set cells %}{% for column in items %}{{ read.id(column, "listed") }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
(
    SELECT
{% if numbered %}
        basket_id,
{% endif %}
{% for column in others %}
        {{ column.name | id }},
{% endfor %}
        {{ d.unnest }}({{ items[0].name | id if items | length == 1 else d.without_nulls(d.array(cells)) }}) AS {{ name | id }}
    FROM (
        SELECT *{% if numbered %}, {{ key.name | id if key else row_number }} AS basket_id{% endif +%}
        FROM {{ rows }} AS line
    ) AS listed
)
{% endmacro %}

{% macro padding(rows, columns) %}
-- The one row counts the rows that end in a blank, those with a value after a blank, and those with a value twice.
SELECT
    count(CASE WHEN {{ read.id(columns[-1]) }} IS NULL THEN 1 END) AS padded,
    count(CASE WHEN {% for column in columns[1:] %}({{ read.id(columns[loop.index0]) }} IS NULL AND {{ read.id(column) }} IS NOT NULL){% if not loop.last %} OR {% endif %}{% endfor %} THEN 1 END) AS with_gap,
    count(CASE WHEN {{ read.id(columns[0]) }} IN ({% for column in columns[1:] %}{{ read.id(column) }}{% if not loop.last %}, {% endif %}{% endfor %}) THEN 1 END) AS with_repeat
FROM {{ rows }} AS line
{% endmacro %}

{% macro runs(rows, column) %}
-- The one row counts the runs of rows that have the same value.
SELECT count(*)
FROM (
    SELECT value, lag(value) OVER (ORDER BY row_position) AS previous
    FROM (SELECT {{ read.id(column) }} AS value, {{ row_number }} AS row_position FROM {{ rows }} AS line) AS line
) AS line
WHERE value IS DISTINCT FROM previous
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
