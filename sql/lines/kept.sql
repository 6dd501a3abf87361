{# The lines that count, in steps. Each result has `columns`, and is fit to follow FROM. #}
{% from "lines/_purchase.sql" import is_bought, line_money %}

{% macro sold(lines, columns, has_outcome, guests, first, last) %}
{# A row is a sale or a refund. A guest is no customer, and a stray date no time. #}
(
    SELECT
{% for name in columns %}
{% if name == "customer" and guests %}
        CASE WHEN customer NOT IN ({{ guests | join }}) THEN customer END AS customer
{%- elif name == "time" and first %}
        CASE WHEN time >= {{ first }} AND time < {{ last }} THEN time END AS time
{%- else %}
        {{ name | id }}
{%- endif %}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM {{ lines }} AS line
{% if has_outcome %}
    WHERE outcome <= 1
{% endif %}
)
{% endmacro %}

{% macro returned_products(lines, key, roles) %}
{% set undoes = "quantity < 0" if roles.quantity else "amount < 0" %}
-- A row is a product on an invoice that returns it and does not, on balance, buy it.
SELECT {{ key | join }}, product, TRUE AS is_returned
FROM {{ lines }} AS line
JOIN (SELECT DISTINCT {{ key | join }}, product FROM {{ lines }} AS line WHERE {{ undoes | sql }}) AS undone USING ({{ key | join }}, product)
GROUP BY {{ key | join }}, product
HAVING NOT {{ is_bought(roles) }}
{% endmacro %}

{% macro netted_by_product(lines, columns, key, roles, returned) %}
{# A row is a line. A returned product counts no units, so that it does not cancel another of its category. #}
(
    SELECT
{% for name in columns if name not in ("quantity", "amount") %}
        {{ name | id }},
{% endfor %}
{% if "amount" in columns %}
        {{ d.as_double(line_money(roles)) }} AS amount,
{% endif %}
        CASE WHEN is_returned THEN 0 ELSE {{ "quantity" | sql if roles.quantity else 1 }} END AS quantity
    FROM {{ lines }} AS line
    LEFT JOIN {{ returned }} AS returned USING ({{ key | join }}, product)
)
{% endmacro %}
