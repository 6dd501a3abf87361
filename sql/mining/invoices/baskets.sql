-- A row is a basket: a plain invoice, or what is left of another after netting.
SELECT {{ invoices.key | join }}, items, CAST({{ d.len }}(items) AS INTEGER) AS products, lines
FROM {{ invoices.table }}
WHERE is_plain
{% if netted %}
UNION ALL
SELECT {{ invoices.key | join }}, items, products, lines FROM {{ netted }}
{% endif %}
