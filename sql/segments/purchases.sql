{% import "segments/_lines.sql" as line %}
-- A row is an item on one of a customer's invoices, net of that invoice's other lines for it.
-- `value` is money, or failing that units; it is decimal, so that sums do not depend on the order of the lines.
CREATE OR REPLACE TEMP TABLE {{ work("purchases") }} AS
WITH kept AS (
    SELECT
        *,
{% if money and lines.roles.quantity %}
        -- Some tills write a return's amount without its sign.
        CAST(coalesce(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END, 0) AS DECIMAL(30, 6)) AS value
{% elif money %}
        CAST(coalesce(amount, 0) AS DECIMAL(30, 6)) AS value
{% elif lines.roles.quantity %}
        quantity AS value
{% else %}
        1 AS value
{% endif %}
    FROM {{ lines.relation }} AS line
    WHERE {{ line.reason(lines, as_of) }} IS NULL
)

SELECT
    customer,
    {{ lines.basket_key | join }},
    item,
{% for name in extra %}
    min({{ name | id }}) AS {{ name | id }},
{% endfor %}
{% if lines.roles.time %}
    min(time) AS sold_at,
{% else %}
    CAST(NULL AS {{ d.timestamp }}) AS sold_at,
{% endif %}
    sum(value) AS value,
    -- A gift is in the basket; an item whose money was all handed back is not.
    {% if lines.roles.quantity %}sum(quantity) > 0 AND {% endif %}(sum(kept.value) > 0 OR min(kept.value) >= 0) AS bought
FROM kept
GROUP BY customer, {{ lines.basket_key | join }}, item
