{% import "lines/_columns.sql" as read %}
{% from "lines/_fold.sql" import folded %}
{% set own = ("product" if product else "code") | sql %}
-- A row is a code as written and the item that it counts as. Folded codes take their commonest spelling.
-- `names_item` is whether the code's descriptions are the item's: so for a new code, but not for a category.
WITH codes AS (
    SELECT
        {{ read.text(item) }} AS code,
{% if product %}
        -- A version without a product must not pass for the product whose code is that number.
        coalesce(min({{ read.id(product) }}), {{ item.name ~ "=" }} || min({{ read.id(item) }})) AS product,
{% endif %}
        count(*) AS lines
    FROM {{ relation }} AS line
    GROUP BY 1
),
mapped AS (
{% if item_map %}
    SELECT codes.*, coalesce(merge_to.item, {{ own }}) AS item, merge_to.item IS NOT NULL AS chosen
    FROM codes
    LEFT JOIN {{ item_map }} AS merge_to ON merge_to.code_key = {{ folded(own, fold_case) }}
{% else %}
    SELECT codes.*, {{ own }} AS item, FALSE AS chosen
    FROM codes
{% endif %}
)
SELECT
    code,
    NOT chosen OR {{ folded(own, fold_case) }} = {{ folded("item" | sql, fold_case) }}
        OR (count(*) OVER (PARTITION BY item) = 1 AND {{ d.matches("item", "'[0-9]'") }}) AS names_item,
{% if fold_case %}
    first_value({{ d.trim("item") }}) OVER (PARTITION BY {{ folded("item" | sql) }} ORDER BY chosen DESC, lines DESC, item) AS item
{% else %}
    item
{% endif %}
FROM mapped
WHERE NOT {{ read.blank("code" | sql) }}
