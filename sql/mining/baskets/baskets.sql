{% from "lines/_purchase.sql" import is_bought %}
{% from "mining/baskets/_parts.sql" import and_in_part %}
{% set key = lines.basket_key | join %}
{% set netted = lines.has_returns or lines.hierarchy or lines.attributes %}
-- A row is a basket: its distinct items by id, commonest first, with the number of its products and their lines.
WITH coded AS (
    SELECT
        {{ key }}, code.id{% for _ in lines.attributes %}, attribute_{{ loop.index }}{% endfor %},
        {% if lines.roles.quantity %}quantity{% elif lines.is_priced %}1 AS quantity, amount{% else %}1 AS quantity{% endif +%}
    FROM {{ lines.relation }} AS line
    JOIN (SELECT item_key, id FROM {{ codes.table }} WHERE id IS NOT NULL) AS code USING (item_key)
    WHERE {% if all_have_basket %}TRUE{% else %}has_basket{% endif +%}
{{ and_in_part(part) -}}
),
{% if netted %}
bought AS (
    SELECT {{ key }}, id, count(quantity) AS lines
    FROM coded
    GROUP BY {{ key }}, id
    HAVING {{ is_bought(lines.roles) }}
)
SELECT
    {{ key }}, {{ d.sorted_list("id") }} AS items, CAST(count(held.lines) AS INTEGER) AS products, CAST(sum(held.lines) AS INTEGER) AS lines
FROM (
    SELECT * FROM bought
{% if lines.hierarchy %}
    UNION ALL
    SELECT DISTINCT {{ key }}, ancestor, CAST(NULL AS BIGINT) FROM bought JOIN {{ codes.ancestors }} ON item = id
{% endif %}
{% for _ in lines.attributes %}
    UNION ALL
    SELECT DISTINCT {{ key }}, code.id, CAST(NULL AS BIGINT) FROM coded JOIN {{ codes.table }} AS code ON code.code = attribute_{{ loop.index }}
{% endfor %}
) AS held
GROUP BY {{ key }}
{% if lines.attributes %}
HAVING count(held.lines) > 0
{% endif %}
{% else %}
listed AS (
    SELECT {{ key }}, {{ d.gather("id") }} AS ids, CAST(count(*) AS INTEGER) AS lines
    FROM coded
    GROUP BY {{ key }}
)
SELECT {{ key }}, items, CAST({{ d.len }}(items) AS INTEGER) AS products, lines
FROM (SELECT {{ key }}, {{ d.distinct("ids") }} AS items, lines FROM listed) AS basket
{% endif %}
