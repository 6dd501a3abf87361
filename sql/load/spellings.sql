-- A row is a spelling that occurs in a text column, and how many cells have it. value is NULL for a blank cell.
{% import "load/_cells.sql" as cell with context %}
CREATE OR REPLACE TEMP TABLE {{ work("spellings") }} AS
WITH counted AS (
{% if not positions %}
    SELECT 0 AS position, '' AS raw, 0 AS cells WHERE false
{% elif positions | length <= 24 %}
    SELECT
        CASE {% for n in positions %}WHEN grouping(c{{ n }}) = 0 THEN {{ n }} {% endfor %}END AS position,
        coalesce({% for n in positions %}c{{ n }}, {% endfor %}NULL) AS raw,
        count(*) AS cells
    FROM {{ cells }}
    GROUP BY GROUPING SETS ({% for n in positions %}(c{{ n }}){% if not loop.last %}, {% endif %}{% endfor %})
{% else %}
{# Grouping sets are faster, but their cost grows with the square of the columns. #}
    SELECT position, raw, count(*) AS cells
    FROM (
        SELECT unnest([{{ positions | join }}]) AS position, unnest([{% for n in positions %}c{{ n }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS raw
        FROM {{ cells }}
    )
    GROUP BY position, raw
{% endif %}
),
tidied AS (
    SELECT position, raw, {{ cell.tidy("raw" | sql) }} AS value, cells FROM counted
)
SELECT position, value, value IS DISTINCT FROM raw AS untidy, cells
FROM tidied
