{# The invoices that are not plain, and the lines that are read again for their sake. #}

{% macro same_invoice(key) %}{% for column in key %}invoice.{{ column }} = line.{{ column }}{% if not loop.last %} AND {% endif %}{% endfor %}{% endmacro %}

{% macro keys(table, key) %}
-- A row is an invoice whose lines must be netted.
SELECT {{ key | join }}, lines FROM {{ table }} WHERE NOT is_plain
{% endmacro %}

{% macro line_count(invoices) %}
-- The one row counts the lines that must be netted.
SELECT sum(lines) FROM {{ invoices.to_net }}
{% endmacro %}

{% macro lines_to_net(lines, invoices) %}
{# A row is a line of an invoice that is not plain. #}
(
    SELECT line.*, 0 AS is_plain
    FROM {{ lines.relation }} AS line
    JOIN {{ invoices.to_net }} AS invoice ON {{ same_invoice(invoices.key) }}
)
{% endmacro %}

{% macro refundable_lines(lines, invoices, netted) %}
{# A row is a line of a plain invoice, whose customer was refunded for its item on another. #}
(
    SELECT line.*, 1 AS is_plain
    FROM {{ lines.relation }} AS line
    JOIN (SELECT DISTINCT customer, item_key FROM {{ netted }} WHERE value < 0) AS returned
        ON returned.customer = line.customer AND returned.item_key = line.item_key
    WHERE NOT EXISTS (SELECT 1 FROM {{ invoices.to_net }} AS invoice WHERE {{ same_invoice(invoices.key) }})
)
{% endmacro %}

{% macro sold_elsewhere(purchases) %}
{# The value of the purchases that are not among the netted ones. #}
(SELECT coalesce(sum(value), 0) FROM {{ purchases.invoices.table }} WHERE is_plain)
    - (SELECT coalesce(sum(value), 0) FROM {{ purchases.netted }} WHERE is_plain = 1)
{% endmacro %}

{# What a netted purchase adds to the lists of the plain invoices, once it is joined to its refund. #}
{% macro added_value() -%}
CASE WHEN is_plain = 1 THEN -coalesce(refunded, 0) WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END
{%- endmacro %}
