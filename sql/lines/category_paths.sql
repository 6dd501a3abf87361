{% import "lines/_columns.sql" as read %}
{% from "lines/_fold.sql" import folded %}
-- A row is a product with its categories, narrowest first.
SELECT
{% for level in levels %}
    {{ level.name ~ "=" }} || {{ read.id(level) }} AS level_{{ loop.index }},
{% endfor %}
    {{ folded(read.id(item), fold_case) }} AS code_key
FROM {{ relation }} AS line
WHERE {{ read.id(item) }} IS NOT NULL
