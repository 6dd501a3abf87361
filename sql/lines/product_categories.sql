-- A row is a product and one of its categories.
{% for _ in levels %}
SELECT code_key, level_{{ loop.index }} AS category FROM {{ category_paths }} WHERE level_{{ loop.index }} IS NOT NULL{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
