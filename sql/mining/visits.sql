{# Over the lines of one basket key: its customer, time and store, NULL where the lines have none, and further columns. #}
{% macro of_lines(roles, lowest, highest, by_customer=false) %}
        {% if by_customer %}customer{% elif roles.customer %}min(customer){% else %}CAST(NULL AS {{ d.text }}){% endif %} AS customer,
{% for column in lowest %}
        min({{ column | id }}) AS {{ column | id }},
{% endfor %}
{% for column in highest %}
        max({{ column | id }}) AS {{ column | id }},
{% endfor %}
        {% if roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS time,
        {% if roles.store %}min(store){% else %}CAST(NULL AS {{ d.text }}){% endif %} AS store
{%- endmacro %}

{% macro by_key(lines, controls) %}
-- A row is a basket key with its customer, time and store.
SELECT
        {{ lines.basket_key | join }},
{{ of_lines(lines.roles, [], controls) }}
FROM {{ lines.relation }} AS line
WHERE has_basket
GROUP BY {{ lines.basket_key | join }}
{% endmacro %}

{% macro of_invoices(invoices, controls) %}
-- A row is a basket key with its customer, time and store.
SELECT {{ invoices.key | join }}, customer, time, store{% for column in controls %}, {{ column | id }}{% endfor +%}
FROM {{ invoices.table }}
{% endmacro %}

{% macro of_baskets(visits, baskets) %}
{# A row is a basket, by its number, with its customer, time and store. #}
(
    SELECT basket.rowid AS basket, {% if baskets.has_group_id %}group_id{% else %}0 AS group_id{% endif %}, items, products{% if baskets.fees %}, goods{% endif %}, customer, time, store{% for column in visits.controls %}, {{ column | id }}{% endfor +%}
    FROM {{ baskets.table }} AS basket
    JOIN {{ visits.by_key }} AS visit USING ({{ visits.key | join }})
)
{% endmacro %}

{% macro unknown(baskets) %}
{# The same, where the lines tell none of these. #}
(
    SELECT rowid AS basket, 0 AS group_id, products{% if baskets.fees %}, goods{% endif %}, CAST(NULL AS {{ d.text }}) AS customer, CAST(NULL AS {{ d.timestamp }}) AS time
    FROM {{ baskets.table }}
)
{% endmacro %}
