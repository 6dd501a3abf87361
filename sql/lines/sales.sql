{#
A row is a line, with what became of it. Its `quantity` and `amount` are what the customer kept and paid, below zero for
a refund, and `outcome` is as in _outcome.sql. `gross` less `not_sold`, `discount` and `refund` is the amount.
`whole_orders` has all lines of each order, where a discount or refund is spread over them.
#}
{% from "lines/_deductions.sql" import off_the_line, total %}
{% macro has(role, kind) %}{% for part in deductions if part.role == role and part.kind == kind %}1{% endfor %}{% endmacro %}
{% set money = roles.amount or roles.price %}

{# A row is a line with its size and sign apart, and its own discount. #}
{% macro measured(lines) %}
(
        SELECT
            *,
            coalesce(outcome = 1{% if roles.quantity %} OR quantity < 0{% endif %}{% if money %} OR amount < 0{% endif %}, FALSE) AS is_negative,
            -- NULL where the line has no money, which `least` would pass over.
            0 * worth + least(worth, {{ off_the_line(deductions, "worth") }}) AS line_discount
        FROM (
            SELECT
                *,
{% if statuses | selectattr("of_order") | list %}
                greatest(
                    line_outcome,
                    CASE WHEN has_basket THEN max(order_outcome) OVER (PARTITION BY {{ key | join }}) ELSE order_outcome END
                ) AS outcome,
{% else %}
                {{ "line_outcome" | sql if statuses else 0 }} AS outcome,
{% endif %}
                {{ d.as_double("abs(quantity)" if roles.quantity else 1) }} AS units,
                {{ d.as_double("abs(amount)" if money else "NULL") }} AS worth
            FROM {{ lines }} AS line
        ) AS line
    )
{%- endmacro %}
WITH
{% if whole_orders %}
basket_work_orders AS (
    SELECT
        {{ key | join }},
        sum(worth - line_discount) AS order_worth,
        -- What the order has off, beyond its lines' own discounts.
        least(sum(worth - line_discount), greatest(0, coalesce(
            {% if has_subtotal %}sum(worth - line_discount) - max(subtotal),{% endif +%}
            max({{ total(deductions, "discount", "order") }}){% if includes_line_discounts %} - sum(line_discount){% endif %},
            0
        ))) AS order_discount,
        max({{ total(deductions, "refund", "order") }}) AS order_refund
    FROM {{ measured(whole_orders) }} AS line
    WHERE has_basket AND NOT is_negative
    GROUP BY {{ key | join }}
),
{% endif %}
shared AS (
    SELECT
        *,
{% if whole_orders %}
        CASE WHEN is_negative THEN 0 ELSE coalesce((worth - line_discount) / nullif(order_worth, 0), 0) END AS part_of_order,
{% else %}
        0 AS part_of_order, 0 AS order_discount, 0 AS order_refund,
{% endif %}
        least(units, {{ total(deductions, "refund", "units", true) }}) AS units_cancelled,
        least(units, {{ total(deductions, "refund", "units") }}) AS units_back,
        {% if rate %}CASE WHEN amount = 0 THEN 1 ELSE {{ rate }} END{% else %}1{% endif %} AS rate
    FROM {{ measured(lines) }} AS line
{% if whole_orders %}
    LEFT JOIN basket_work_orders USING ({{ key | join }})
{% endif %}
),
discounted AS (
    SELECT *, worth - line_discount - part_of_order * coalesce(order_discount, 0) AS paid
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
