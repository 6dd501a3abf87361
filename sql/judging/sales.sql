-- A row is an item on an invoice, net of that invoice's other lines for it. Decimals sum alike in any order.
-- A value of 10^14 or more, as from a barcode scanned into the quantity, counts as missing.
CREATE OR REPLACE TEMP TABLE {{ work("sales") }} /* with rowid */ AS
SELECT
    {{ lines.basket_key | join }},
    code.id AS item,
{% if lines.roles.customer %}
    customer,
{% endif %}
    {% if lines.roles.time %}min(time){% else %}CAST(NULL AS {{ d.timestamp }}){% endif %} AS sold_at,
{% if lines.roles.quantity %}
    -- Some tills write a return's amount without its sign.
    sum({{ d.try_decimal("CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END", 4) }}) AS value,
    sum(quantity) > 0 AS bought
{% else %}
    sum({{ d.try_decimal("amount", 4) }}) AS value,
    coalesce(max(amount) >= 0, TRUE) AS bought
{% endif %}
FROM {{ lines.relation }} AS line
JOIN (SELECT item_key, id FROM {{ work("codes") }} WHERE id IS NOT NULL) AS code USING (item_key)
WHERE has_basket{% if lines.roles.quantity %} AND quantity IS NOT NULL{% endif +%}
GROUP BY {{ lines.basket_key | join }}, code.id{% if lines.roles.customer %}, customer{% endif +%}
