-- A row is a basket as one file has it, or the table (part -1), compared with the version before it.
{% import "load/_baskets.sql" as basket with context %}
{% macro versions_in(lines) %}
    SELECT
        line.basket_work_part AS part,
{% for name in key %}
        line.{{ name | id }} AS key_{{ loop.index }},
{% endfor %}
        {{ basket.loose("line") }} AS loose,
        -- A sum ignores the order of the lines and counts their repeats.
        sum({{ basket.digest("line") }}) AS content,
        [{% for mark in marks %}min(CAST({% if mark.is_time %}TRY_CAST(line.{{ mark.name | id }} AS DATE){% else %}line.{{ mark.name | id }}{% endif %} AS TEXT)), {% endfor %}''] AS place
    FROM {{ lines }} AS line
    GROUP BY ALL
{% endmacro %}
WITH arriving AS (
{{ versions_in(rows) }}
),
{% if stored %}
met_again AS (
    SELECT -1 AS basket_work_part, line.*
    FROM {{ table }} AS line
    SEMI JOIN arriving ON {{ basket.is_in("line", "arriving") }}
),
{% endif %}
versions AS (
    SELECT * FROM arriving
{% if stored %}
    UNION ALL
{{ versions_in("met_again" | sql) }}
{% endif %}
)
SELECT
    *,
    lag(part) OVER history AS earlier_part,
    coalesce(content <> lag(content) OVER history, false) AS changed,
    coalesce(place <> lag(place) OVER history, false) AS moved,
    lead(part) OVER history IS NULL AS is_last,
    min(content) OVER history <> max(content) OVER history AS has_changed,
    -- The last version is the one to keep, and the table may have it already.
    first(part) OVER history = -1 AS is_stored,
    first(part) OVER history = -1 AND first(content) OVER history = content AS equals_stored
FROM versions
WINDOW history AS (PARTITION BY {% for name in key %}key_{{ loop.index }}, {% endfor %}loose ORDER BY part)
