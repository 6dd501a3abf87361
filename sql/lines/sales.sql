{#
A row is a line, with what became of it. Its `quantity` and `amount` are what the customer kept and paid, below zero for
a refund, and `outcome` is as in _outcome.sql. `gross` less `not_sold`, `discount` and `refund` is the amount.
#}
{% from "lines/_deductions.sql" import off_the_line, total %}
{% macro per_order(aggregate) %}{{ aggregate }} OVER (PARTITION BY {{ key | join }}){% endmacro %}
{% macro has(role, kind) %}{% for part in deductions if part.role == role and part.kind == kind %}1{% endfor %}{% endmacro %}
{% set by_order = statuses | selectattr("of_order") | list %}
{% set money = roles.amount or roles.price %}
WITH judged AS (
    SELECT
        *,
{% if by_order %}
        greatest(line_outcome, CASE WHEN has_basket THEN {{ per_order("max(order_outcome)" | sql) }} ELSE order_outcome END) AS outcome,
{% else %}
        {{ "line_outcome" | sql if statuses else 0 }} AS outcome,
{% endif %}
        {{ d.as_double("abs(quantity)") if roles.quantity else d.as_double(1) }} AS units,
        {{ "abs(amount)" | sql if money else d.as_double("NULL") }} AS worth,
        {% if rate %}CASE WHEN amount = 0 THEN 1 ELSE {{ rate }} END{% else %}1{% endif %} AS rate
    FROM {{ lines }} AS line
),
signed AS (
    SELECT
        *,
        coalesce(outcome = 1{% if roles.quantity %} OR quantity < 0{% endif %}{% if money %} OR amount < 0{% endif %}, FALSE) AS is_negative,
        -- NULL where the line has no money, which `least` would pass over.
        0 * worth + least(worth, {{ off_the_line(deductions, "worth") }}) AS line_discount,
        least(units, {{ total(deductions, "refund", "units", true) }}) AS units_cancelled,
        least(units, {{ total(deductions, "refund", "units") }}) AS units_back
    FROM judged
),
ordered AS (
    SELECT
        *,
{% if has("discount", "order") or has("refund", "order") or has_subtotal %}
        {{ per_order("sum(CASE WHEN NOT is_negative THEN worth END)" | sql) }} AS order_worth,
        {{ per_order("sum(CASE WHEN NOT is_negative THEN line_discount END)" | sql) }} AS line_discounts,
        {{ per_order(("max(%s)" % total(deductions, "discount", "order")) | sql) }} AS order_discount,
        {{ per_order(("max(%s)" % total(deductions, "refund", "order")) | sql) }} AS order_refund,
        {{ per_order("max(subtotal)" | sql) if has_subtotal else d.as_double("NULL") }} AS order_subtotal
{% else %}
        worth AS order_worth, line_discount AS line_discounts, 0 AS order_discount, 0 AS order_refund, {{ d.as_double("NULL") }} AS order_subtotal
{% endif %}
    FROM signed
),
shared AS (
    SELECT
        *,
        CASE WHEN is_negative THEN 0 ELSE coalesce((worth - line_discount) / nullif(order_worth - line_discounts, 0), 0) END AS part_of_order,
        -- What the order has off, beyond its lines' own discounts. Lines that are worth less than the subtotal are only some.
        least(order_worth - line_discounts, greatest(0, CASE
            WHEN order_worth >= order_subtotal - 0.005 THEN order_worth - order_subtotal - line_discounts
            WHEN order_subtotal > 0 THEN order_discount * order_worth / (order_subtotal + order_discount) - line_discounts
            ELSE order_discount{% if includes_line_discounts %} - line_discounts{% endif +%}
        END)) AS further_discount
    FROM ordered
),
discounted AS (
    SELECT *, worth - line_discount - part_of_order * coalesce(further_discount, 0) AS paid
    FROM shared
),
refunded AS (
    SELECT
        *,
        CASE WHEN is_negative THEN 0 ELSE coalesce(paid * units_cancelled / nullif(units, 0), 0) END AS cancelled,
        CASE WHEN is_negative THEN 0 ELSE least(paid, CASE
            WHEN {{ total(deductions, "refund", "line") }} > 0 THEN {{ total(deductions, "refund", "line") }}
            WHEN order_refund > 0 THEN part_of_order * order_refund
            ELSE coalesce(paid * (units_back - units_cancelled) / nullif(units, 0), 0)
        END) END AS given_back
    FROM discounted
)
SELECT
{% for name in carried %}
    {{ name | id }},
{% endfor %}
{% if roles.quantity %}
    CASE WHEN outcome = 1 THEN -abs(quantity) WHEN quantity > 0 THEN quantity - {{ d.try_decimal("units_back", 6) if has("refund", "units") else 0 }} ELSE quantity END AS quantity,
{% else %}
    CASE WHEN is_negative THEN -1 ELSE 1 END AS quantity,
{% endif %}
    rate * CASE WHEN is_negative THEN -paid ELSE paid - least(paid, cancelled + given_back) END AS amount,
    CASE WHEN NOT is_negative THEN rate * worth END AS gross,
    CASE WHEN NOT is_negative THEN rate * CASE outcome WHEN 3 THEN worth WHEN 0 THEN cancelled END END AS not_sold,
    CASE WHEN NOT is_negative AND outcome < 3 THEN rate * (worth - paid) END AS discount,
    rate * CASE
        WHEN outcome = 3 OR (outcome = 2 AND is_negative) THEN 0
        WHEN outcome = 2 OR is_negative THEN paid
        ELSE least(paid - cancelled, given_back)
    END AS refund,
    outcome
FROM refunded
