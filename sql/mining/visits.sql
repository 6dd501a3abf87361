{% macro by_key(lines, controls) %}
-- A row is a basket key with its customer, time and store; NULL where the lines have none.
SELECT
    {{ lines.basket_key | join }},
    {% if lines.roles.customer %}min(customer){% else %}CAST(NULL AS {{ d.text }}){% endif %} AS customer,
    {% if lines.roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS time,
    {% if lines.roles.store %}min(store){% else %}CAST(NULL AS {{ d.text }}){% endif %} AS store
{% for column in controls %}
    , max({{ column | id }}) AS {{ column | id }}
{% endfor %}
FROM {{ lines.relation }} AS line
WHERE has_basket
GROUP BY {{ lines.basket_key | join }}
{% endmacro %}

{% macro of_baskets(visits, baskets) %}
{# A row is a basket, by its number, with its customer, time and store. #}
(
    SELECT basket.rowid AS basket, {% if baskets.has_group_id %}group_id{% else %}0 AS group_id{% endif %}, items, products, customer, time, store{% for column in visits.controls %}, {{ column | id }}{% endfor +%}
    FROM {{ baskets.table }} AS basket
    JOIN {{ visits.by_key }} AS visit USING ({{ visits.key | join }})
)
{% endmacro %}

{% macro unknown(baskets) %}
{# The same, where the lines tell none of these. #}
(
    SELECT rowid AS basket, 0 AS group_id, products, CAST(NULL AS {{ d.text }}) AS customer, CAST(NULL AS {{ d.timestamp }}) AS time
    FROM {{ baskets.table }}
)
{% endmacro %}
