{% import "lines/_columns.sql" as read %}
{% from "lines/_fold.sql" import folded %}
-- A row is a code and the code that the user's map counts it as.
WITH given AS (
    SELECT {{ read.id(code) }} AS code, {{ read.id(item) }} AS item
    FROM {{ relation }} AS line
)
SELECT DISTINCT {{ folded("code" | sql, fold_case) }} AS code_key, item, {{ folded("item" | sql, fold_case) }} AS item_key
FROM given
WHERE code IS NOT NULL AND item IS NOT NULL
