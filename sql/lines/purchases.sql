{% from "lines/_purchase.sql" import is_bought, line_value %}
{% set roles = lines.roles %}
{% set key = lines.basket_key + ["item_key" | sql] + ["customer" | sql] * (roles.customer is not none) %}
-- A row is an item on an invoice, net of that invoice's other lines for it. `value` is money, or failing that units.
SELECT
    {{ key | join }},
{% for name in carried %}
    min({{ name | id }}) AS {{ name | id }},
{% endfor %}
    {% if roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS sold_at,
    sum({{ line_value(lines) }}) AS value,
    {{ is_bought(roles) }} AS bought
FROM {{ lines.relation }} AS line
WHERE has_basket AND item IS NOT NULL{% if roles.quantity %} AND quantity IS NOT NULL{% endif +%}
GROUP BY {{ key | join }}
