{% import "sources/_columns.sql" as read %}
{% from "sources/_fold.sql" import folded %}
-- A row is a product and one of its categories, `level` steps up. `path` is the row of the user's table.
CREATE OR REPLACE TEMP TABLE {{ work("product_categories") }} AS
WITH paths AS MATERIALIZED (
    SELECT
        row_number() OVER () AS path,
{% for level in levels %}
        {{ level.name ~ "=" }} || {{ read.id(level) }} AS level_{{ loop.index }},
{% endfor %}
        {{ folded(read.id(item), fold_case) }} AS code_key
    FROM {{ relation }} AS line
)
{% for level in levels %}
SELECT path, code_key, level_{{ loop.index }} AS category, {{ loop.index }} AS level
FROM paths
WHERE code_key IS NOT NULL AND level_{{ loop.index }} IS NOT NULL
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
;

-- A row is a category and a wider one that holds all of it. "Other" may stand under several, and so under none.
CREATE OR REPLACE TEMP TABLE {{ work("category_ancestors") }} AS
WITH sized AS (
    SELECT *, count(*) OVER (PARTITION BY category) AS paths FROM {{ work("product_categories") }}
)
SELECT narrow.category, wide.category AS ancestor
FROM sized AS narrow
JOIN sized AS wide ON wide.path = narrow.path AND wide.level > narrow.level
GROUP BY narrow.category, wide.category, narrow.paths
HAVING count(*) = narrow.paths
