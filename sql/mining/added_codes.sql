{% from "sources/_fold.sql" import folded %}
-- A row is a code, as before, but categories and attributes have joined the products, and all are numbered anew.
CREATE OR REPLACE TEMP TABLE {{ work("codes") }} AS
WITH added AS (
{% if lines.hierarchy %}
    SELECT category AS code, 'category' AS kind, sum(lines) AS lines
    FROM {{ work("codes") }}
    JOIN (SELECT DISTINCT code_key, category FROM {{ work("product_categories") }}) ON code_key = {{ folded("code" | sql, lines.fold_case) }}
    GROUP BY category
{% endif %}
{% for attribute in lines.attributes %}
{% if lines.hierarchy or not loop.first %}
    UNION ALL
{% endif %}
    SELECT attribute_{{ loop.index }} AS code, 'attribute' AS kind, count(*) AS lines
    FROM {{ lines.relation }} AS line
    WHERE attribute_{{ loop.index }} IS NOT NULL
    GROUP BY 1
{% endfor %}
)
SELECT CAST(row_number() OVER (ORDER BY lines DESC, code) - 1 AS INTEGER) AS id, *
FROM (
    SELECT * EXCLUDE (id) FROM {{ work("codes") }} WHERE id IS NOT NULL
    UNION ALL BY NAME
    SELECT * FROM added
);

-- The one row counts the codes, and names one that cannot be stored or that means two things.
SELECT
    count(*) AS codes,
    min(code) FILTER (contains(code, chr(31))) AS with_separator,
    min(code) FILTER (meanings > 1) AS clash
FROM (SELECT code, count(*) AS meanings FROM {{ work("codes") }} GROUP BY code)
