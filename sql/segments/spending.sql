-- A row is a customer, with the value of their purchases, in all and in each of the chosen categories.
SELECT
    customer,
{% for category in categories %}
    CAST(sum(CASE WHEN category = {{ category }} THEN value ELSE 0 END) AS {{ d.double }}) AS category_{{ loop.index0 }},
{% endfor %}
    CAST(sum(value) AS {{ d.double }}) AS value,
    sum(unmatched) AS unmatched
FROM {{ net_values }}
GROUP BY customer
