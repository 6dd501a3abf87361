{% from "lines/_fold.sql" import folded %}
{% from "lines/_pattern.sql" import fits_pattern %}
{% set shared_label %}replace(label, ' [' || code || ']', ''){% endset %}
{% set code, name = d.lower("code"), d.lower("name") %}
-- A row is an item that a name of `given` (flag, name) stands for. A category stands for all that it holds, too.
WITH spelling AS (
    SELECT id, {{ folded("code" | sql) }} AS spelling FROM {{ items }}
    UNION
    SELECT id, {{ folded("label" | sql) }} FROM {{ items }}
    UNION
    SELECT id, {{ folded(shared_label) }} FROM {{ items }}
),
-- Of thousands of names, only the patterns meet every product.
candidate AS (
    SELECT flag, name, id FROM {{ given }} AS given JOIN spelling ON spelling = {{ folded("name" | sql) }}
    UNION
    SELECT flag, name, id FROM {{ items }} AS item CROSS JOIN {{ given }} AS given WHERE kind <> 'product'
    UNION
    SELECT flag, name, id FROM {{ items }} AS item CROSS JOIN {{ given }} AS given WHERE {{ d.strpos }}(name, '*') > 0
),
-- The closest kind of match wins: the code, the label, either in another case, a category without its column, a
-- pattern, or the description that several codes share.
matches AS (
    SELECT flag, name, id, kind, CASE
        WHEN code = name THEN 1
        WHEN label = name THEN 2
        WHEN {{ folded("name" | sql) }} IN ({{ folded("code" | sql) }}, {{ d.lower("label") }}) THEN 3
        WHEN kind <> 'product' AND right({{ code }}, length(name) + 1) = '=' || {{ name }} THEN 4
        WHEN kind <> 'product' AND right(name, 2) = '=*' AND {{ d.starts_with }}({{ code }}, left({{ name }}, length(name) - 1)) THEN 5
        WHEN {{ fits_pattern("name", "code", "label", "kind") }} THEN 6
        WHEN {{ folded("name" | sql) }} = {{ d.lower(shared_label) }} THEN 7
    END AS distance
    FROM candidate
    JOIN {{ items }} AS item USING (id)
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
