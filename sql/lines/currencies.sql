{% macro rate(per_unit) %}
abs(base_money{% if per_unit %} * {{ d.as_double("quantity") }}{% endif %} / nullif(amount, 0))
{% endmacro %}

{% macro rates(lines, has_currency, rate, has_outcome) %}
{% set rate = rate or d.as_double("NULL") %}
-- A row is a currency of the lines that count, with the range of its rates.
SELECT currency, min(rate) AS lowest, max(rate) AS highest
FROM (
    SELECT {% if has_currency %}upper({{ d.trim("currency") }}){% else %}CAST(NULL AS {{ d.text }}){% endif %} AS currency, {{ rate }} AS rate
    FROM {{ lines }} AS line
{% if has_outcome %}
    WHERE line_outcome <= 1 AND order_outcome <= 1
{% endif %}
) AS priced
GROUP BY currency
ORDER BY count(*) DESC, currency
LIMIT 200
{% endmacro %}
