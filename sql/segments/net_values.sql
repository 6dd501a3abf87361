-- A row is a customer (and a category, if there are any), with the value of their purchases net of refunds.
WITH item AS (
    SELECT
        customer,
{% if "category" in extra %}
        coalesce(min(category) FILTER (WHERE bought), min(category)) AS category,
{% endif %}
        sum(CASE WHEN value > 0 THEN value - coalesce(refunded, 0) ELSE 0 END) AS value,
        sum(CASE WHEN value < 0 THEN -value ELSE -coalesce(refunded, 0) END) AS unmatched
    FROM (SELECT rowid AS purchase, * FROM {{ purchases }}) AS purchase
    LEFT JOIN {{ refunds }} USING (purchase)
    GROUP BY customer, item_key
)
SELECT customer, {% if "category" in extra %}category, {% endif %}sum(value) AS value, sum(unmatched) AS unmatched
FROM item
GROUP BY customer{% if "category" in extra %}, category{% endif %}
