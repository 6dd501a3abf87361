{% from "lines/_fold.sql" import folded %}
-- A row is a code, as before, but categories and attributes have joined the products, and all are numbered anew.
WITH added AS (
{% if lines.hierarchy %}
    SELECT category AS code, 'category' AS kind, CAST(sum(lines) AS BIGINT) AS lines
    FROM {{ codes }}
    JOIN (SELECT DISTINCT code_key, category FROM {{ lines.hierarchy.product_categories }}) AS placed ON code_key = {{ folded("code" | sql, lines.fold_case) }}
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
    SELECT kind, code, lines, item_key{% if lines.is_labelled %}, label{% endif %} FROM {{ codes }} WHERE id IS NOT NULL
    UNION ALL
    SELECT kind, code, lines, NULL{% if lines.is_labelled %}, NULL{% endif %} FROM added
) AS code
