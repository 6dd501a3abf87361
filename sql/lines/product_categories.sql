-- A row is a product and one of its categories.
CREATE OR REPLACE TEMP TABLE {{ work("product_categories") }} AS
{% for _ in levels %}
SELECT code_key, level_{{ loop.index }} AS category FROM {{ work("category_paths") }} WHERE level_{{ loop.index }} IS NOT NULL{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
