-- A row is a basket: its distinct items by id, commonest first.
{% if first %}
CREATE OR REPLACE TEMP TABLE {{ work("baskets") }} AS
{% else %}
INSERT INTO {{ work("baskets") }}
{% endif %}
{% set key = lines.basket_key | join %}
WITH coded AS (
    SELECT {{ key }}, code.id{% if lines.roles.quantity %}, quantity{% endif +%}
    FROM {{ lines.relation }} AS line
    JOIN (SELECT item_key, id FROM {{ work("codes") }} WHERE id IS NOT NULL) AS code USING (item_key)
    WHERE {% if all_have_basket %}TRUE{% else %}has_basket{% endif +%}
{% if part and part.low is not none %}
        AND {{ part.column }} >= CAST({{ part.low }} AS {{ part.type }})
{% endif %}
{% if part and part.high is not none %}
        AND {{ part.column }} < CAST({{ part.high }} AS {{ part.type }})
{% endif %}
),
{% if lines.roles.quantity %}
bought AS (
    SELECT {{ key }}, id, count(quantity) AS lines
    FROM coded
    GROUP BY {{ key }}, id
    HAVING sum(quantity) > 0
)
SELECT {{ key }}, list_sort(list(id)) AS items, CAST(sum(lines) AS BIGINT) AS lines
FROM bought
GROUP BY {{ key }}
{% else %}
listed AS (
    SELECT {{ key }}, list_sort(list(id)) AS ids
    FROM coded
    GROUP BY {{ key }}
)
SELECT {{ key }}, list_filter(ids, lambda id, position: id IS DISTINCT FROM ids[position + 1]) AS items, len(ids) AS lines
FROM listed
{% endif %}
