{% from "lines/_purchase.sql" import is_plain_sale, line_value %}
{% from "mining/baskets/_parts.sql" import and_in_part %}
{% from "mining/visits.sql" import of_lines %}
-- A row is an invoice, with its customer, time and store. The lists and the value hold only if it `is_plain`.
-- `items` has distinct ids, commonest first; `line_ids` and `line_values` have an element for each line.
WITH line AS (
    SELECT {{ lines.basket_key | join }}{% for column in read + lowest + highest %}, {{ column | id }}{% endfor %}, item_key
    FROM {{ lines.relation }} AS line
    WHERE has_basket
{{ and_in_part(part) -}}
    {{ d.optimiser_fence() }}
),
coded AS (
    SELECT line.*, code.id, {{ line_value(lines) }} AS line_value
    FROM line
    LEFT JOIN (SELECT item_key, id FROM {{ ids }} WHERE id IS NOT NULL) AS code ON code.item_key = line.item_key
    {{ d.optimiser_fence() }}
),
listed AS (
    SELECT
        {{ lines.basket_key | join }},
{{ of_lines(lines.roles, lowest, highest, by_customer=key | length > lines.basket_key | length) }},
{% if valued %}
        {{ d.list }}(id) AS line_ids, {{ d.list }}(line_value) AS line_values, sum(line_value) AS value,
{% endif %}
        {{ d.gather("id") }} AS ids,
        CAST(count(*) AS INTEGER) AS lines,
        count(CASE WHEN id IS NOT NULL AND {{ is_plain_sale(lines, "line_value") }} THEN 1 END) = count(*) AS is_plain
    FROM coded
    GROUP BY {{ key | join }}
)
SELECT
    {{ lines.basket_key | join }}, customer, time, store, {% for column in lowest + highest %}{{ column | id }}, {% endfor +%}
    {% if valued %}line_ids, line_values, value, {% endif %}{{ d.distinct("ids") }} AS items, lines, is_plain
FROM listed
