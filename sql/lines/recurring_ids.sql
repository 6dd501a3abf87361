{% import "lines/_columns.sql" as read %}
{% from "lines/_outcome.sql" import outcome %}
-- The one row counts the basket ids, and those that were sold under in several stores or on days apart.
WITH line AS (
    SELECT
{% for store in stores %}
        {{ read.text(store) if store.read_as in ("boolean", "other") else read.key(store) if store.read_as != "text" else read.id(store) }} AS store_{{ loop.index }},
{% endfor %}
{% if time %}
        -- A refund may come under the id of its order, at any later time.
        CASE WHEN {% if signed %}{{ read.double(signed) }} > 0{% else %}TRUE{% endif %} AND {{ outcome(statuses) }} = 0
            THEN {{ read.timestamp(time) }}
        END AS time,
{% endif %}
        {{ read.key(basket) }} AS basket
    FROM {{ relation }} AS line
),
baskets AS (
    SELECT
{% for _ in stores %}
        min(store_{{ loop.index }}) <> max(store_{{ loop.index }}) AS shared_{{ loop.index }},
{% endfor %}
{% if time %}
        min(time) AS first_sold,
        max(time) AS last_sold,
{% endif %}
        basket
    FROM line
    WHERE NOT {{ read.missing(basket, "basket" | sql) }}
    GROUP BY basket
)
SELECT
{% for _ in stores %}
    min(CASE WHEN shared_{{ loop.index }} THEN {{ d.exact_text("basket") }} END) AS shared_{{ loop.index }},
{% endfor %}
{% if time %}
    count(CASE WHEN last_sold > first_sold + INTERVAL '18' HOUR THEN 1 END) AS over_a_day,
    count(CASE WHEN last_sold > first_sold + INTERVAL '7' DAY THEN 1 END) AS over_a_week,
    min(CASE WHEN last_sold > first_sold + INTERVAL '18' HOUR THEN {{ d.exact_text("basket") }} END) AS example,
{% endif %}
    count(*) AS baskets
FROM baskets
