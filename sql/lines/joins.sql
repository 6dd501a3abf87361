{# The lines with their products and orders. Tables take no AS, which some databases do not know. #}
{% from "lines/_portable.sql" import comparable, present %}

{# A filter on a constant is compiled once, but the databases that are only read quote in different ways. #}
{% macro alias(name) %}{{ name | id }}{% endmacro %}

{% macro condition(keys, kind) %}
{% for own, other in keys %}
{{ comparable(own, "line", other) }} = {{ comparable(other, kind, own) }} AND {{ present(other, kind) }} IS NOT NULL{% if not loop.last %} AND {% endif %}
{% endfor %}
{% endmacro %}

{# A row is a line. #}
{% macro joined(lines, joins) %}
(
    SELECT
        {{ alias("line") }}.*
{%- for join in joins %}
{% for shown, column in join.columns.items() %},
        {{ join.kind | id }}.{{ column.name | id }} AS {{ shown.name | id }}
{%- endfor %}
{% endfor +%}
    FROM {{ lines }} {{ alias("line") }}
{% for join in joins %}
    LEFT JOIN {{ join.table.relation }} {{ join.kind | id }} ON {{ join.condition }}
{% endfor %}
)
{% endmacro %}

{# The names of the CTEs must not hide a table of the user's. #}
{% macro fit(lines, table, keys) %}
-- The one row says how many lines meet a row of the table, and names a key that the table repeats.
WITH basket_work_known AS (
    SELECT
{% for own, other in keys %}
        {{ comparable(other, "related", own) }} AS key_{{ loop.index }},
{% endfor %}
        count(*) AS times
    FROM {{ table }} {{ alias("related") }}
    WHERE {% for _, other in keys %}{{ present(other, "related") }} IS NOT NULL{% if not loop.last %} AND {% endif %}{% endfor +%}
    GROUP BY {% for own, other in keys %}{{ comparable(other, "related", own) }}{% if not loop.last %}, {% endif %}{% endfor +%}
),
basket_work_sold AS (
    SELECT
{% for own, other in keys %}
        {{ comparable(own, "line", other) }} AS key_{{ loop.index }},
{% endfor %}
        count(*) AS line_count
    FROM {{ lines }} {{ alias("line") }}
    GROUP BY {% for own, other in keys %}{{ comparable(own, "line", other) }}{% if not loop.last %}, {% endif %}{% endfor +%}
)
SELECT
    coalesce(sum(line_count), 0) AS line_count,
    coalesce(sum(CASE WHEN known.times > 0 THEN line_count END), 0) AS matched,
    (SELECT min(key_{{ keys | length }}) FROM basket_work_known WHERE times > 1) AS repeated
FROM basket_work_sold sold
LEFT JOIN basket_work_known known ON {% for _ in keys %}sold.key_{{ loop.index }} = known.key_{{ loop.index }}{% if not loop.last %} AND {% endif %}{% endfor +%}
{% endmacro %}

{# A row is a line. Where it lacks a value of its order, it has that of the order's other lines. #}
{% macro filled_in(lines, columns, key, sparse) %}
(
    SELECT
{% for column in columns %}
{% if column in sparse %}
        COALESCE({{ present(column) }}, max({{ present(column) }}) OVER (
            PARTITION BY {% for part in key %}{{ comparable(part, "line", part) }}{% if not loop.last %}, {% endif %}{% endfor +%}
        )) AS {{ column.name | id }}
{%- else %}
        {{ alias("line") }}.{{ column.name | id }}
{%- endif %}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM {{ lines }} {{ alias("line") }}
)
{% endmacro %}
