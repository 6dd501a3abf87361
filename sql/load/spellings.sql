-- A row is a spelling that occurs in a text column, and how many cells have it. value is NULL for a blank cell.
{% import "load/_cells.sql" as cell with context %}
{# Where nearly every cell differs, one spelling stands for all those that are beyond doubt. #}
{% macro stand_in(raw, kind) -%}
{% if kind == "integer" -%}
CASE WHEN {{ raw }} >= '1' AND strlen({{ raw }}) < 16 AND CAST(TRY_CAST({{ raw }} AS BIGINT) AS TEXT) = {{ raw }} THEN '1' ELSE {{ raw }} END
{%- elif kind -%}
CASE
            WHEN {{ raw }} >= '1' AND strlen({{ raw }}) = 19 AND NOT ends_with({{ raw }}, '00:00:00')
                AND strftime(TRY_CAST({{ raw }} AS TIMESTAMP), {{ kind }}) = {{ raw }}
            THEN strftime(TIMESTAMP '2000-01-01 12:00:00', {{ kind }})
            ELSE {{ raw }}
        END
{%- else -%}
{{ raw }}
{%- endif %}
{%- endmacro %}
WITH written AS (
    SELECT
        part,
{% for n in positions %}
        {{ stand_in("c%d" | format(n) | sql, uniform.get(n)) }} AS c{{ n }},
{% endfor %}
    FROM {{ cells }}
),
counted AS (
{% if not positions %}
    SELECT 0 AS position, '' AS raw, 0 AS cells WHERE false
{% elif positions | length <= 24 %}
    SELECT
        CASE {% for n in positions %}WHEN grouping(c{{ n }}) = 0 THEN {{ n }} {% endfor %}END AS position,
        coalesce({% for n in positions %}c{{ n }}, {% endfor %}NULL) AS raw,
        count(*) AS cells
    FROM written
    GROUP BY GROUPING SETS ({% for n in positions %}(c{{ n }}){% if not loop.last %}, {% endif %}{% endfor %})
{% else %}
{# Grouping sets are faster, but their cost grows with the square of the columns. #}
    SELECT position, raw, count(*) AS cells
    FROM (
        SELECT unnest([{{ positions | join }}]) AS position, unnest([{% for n in positions %}c{{ n }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS raw
        FROM written
    )
    GROUP BY position, raw
{% endif %}
),
tidied AS (
    SELECT position, raw, {{ cell.tidy("raw" | sql) }} AS value, cells FROM counted
)
SELECT position, value, value IS DISTINCT FROM raw AS untidy, cells
FROM tidied
