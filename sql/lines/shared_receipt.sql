{% import "lines/_columns.sql" as read %}
-- A row is a basket id that several stores use.
SELECT {{ d.exact_text("basket") }} AS basket
FROM (SELECT {{ read.key(basket) }} AS basket, {{ read.key(store) }} AS store FROM {{ source.relation }} AS line) AS line
WHERE NOT {{ read.missing(basket, "basket" | sql) }}
GROUP BY line.basket
{% if store.read_as in ("boolean", "other") %}
HAVING min(CAST(store AS {{ d.text }})) <> max(CAST(store AS {{ d.text }}))
{% else %}
HAVING min(store) <> max(store)
{% endif %}
ORDER BY 1
LIMIT 1
