{% set today = "CAST(%s AS DATE)" % ([day] | join) %}
-- A row is a customer with at least one visit, and their features. An invoice with nothing bought is no visit.
WITH visits AS (
    SELECT customer, CAST(min(sold_at) AS DATE) AS day, count({% if fees %}CASE WHEN {{ d.exact_text("item_key") }} NOT IN ({{ fees | join }}) THEN 1 END{% else %}*{% endif %}) AS items
{% if "truth" in extra %}
        , min(truth) AS truth
{% endif %}
    FROM {{ purchases }}
    WHERE bought
    GROUP BY customer, {{ lines.basket_key | join }}
),

habits AS (
    SELECT customer, min(day) AS first_day, max(day) AS last_day, count(*) AS visits, sum(items) AS items
{% if "truth" in extra %}
        , min(truth) AS truth
{% endif %}
    FROM visits
    GROUP BY customer
),

spending AS (
    SELECT
        customer,
{% for category in categories %}
        CAST(sum(CASE WHEN category = {{ category }} THEN value ELSE 0 END) AS {{ d.double }}) AS category_{{ loop.index0 }},
{% endfor %}
        CAST(sum(value) AS {{ d.double }}) AS value
    FROM {{ net_values }}
    GROUP BY customer
)

SELECT
    customer AS id,
{% if lines.roles.time %}
    CAST({{ d.days_between("last_day", today) }} AS {{ d.double }}) AS recency,
{% endif %}
    CAST(visits AS {{ d.double }}) AS frequency,
{% if money %}
    value AS spend,
    value / visits AS order_value,
{% elif lines.roles.quantity %}
    value AS units,
{% endif %}
    CAST(items AS {{ d.double }}) / visits AS basket_size
{% if lines.roles.time %}
    , CAST({{ d.days_between("first_day", today) }} AS {{ d.double }}) AS tenure
{% endif %}
{% for category in categories %}
    , category_{{ loop.index0 }} / nullif(value, 0) AS share_{{ loop.index0 }}
{% endfor %}
{% if "truth" in extra %}
    , truth
{% endif %}
FROM habits
JOIN spending USING (customer)
ORDER BY customer
