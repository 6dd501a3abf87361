{% from "lines/_fold.sql" import folded %}
{% from "lines/_pattern.sql" import fits_pattern %}
{% set code, name = d.lower("code"), d.lower("name") %}
-- A row is an item that a name in --lhs, --rhs or --exclude stands for. A category stands for all that it holds, too.
WITH given (flag, name) AS (
    VALUES {% for pair in names %}({{ pair | join }}){% if not loop.last %}, {% endif %}{% endfor +%}
),
-- The closest kind of match wins: the code, the label, either in another case, a category without its column, or a pattern.
matches AS (
    SELECT flag, name, id, kind, CASE
        WHEN code = name THEN 1
        WHEN label = name THEN 2
        WHEN {{ folded("name" | sql) }} IN ({{ folded("code" | sql) }}, {{ d.lower("label") }}) THEN 3
        WHEN kind <> 'product' AND right({{ code }}, length(name) + 1) = '=' || {{ name }} THEN 4
        WHEN kind <> 'product' AND right(name, 2) = '=*' AND {{ d.starts_with }}({{ code }}, left({{ name }}, length(name) - 1)) THEN 5
        WHEN {{ fits_pattern("name", "code", "label", "kind") }} THEN 6
    END AS distance
    FROM {{ items }}
    CROSS JOIN given
),
closest AS (
    SELECT *
    FROM (SELECT *, min(distance) OVER (PARTITION BY flag, name) AS nearest FROM matches WHERE distance IS NOT NULL) AS matched
    WHERE distance = nearest
)
SELECT flag, name, id FROM closest
{% if ancestors %}
UNION
SELECT flag, name, item FROM closest JOIN {{ ancestors }} ON ancestor = id WHERE distance <> 5
{% endif %}
