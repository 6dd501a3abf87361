{% from "db/_encoding.sql" import separator %}
{# Fitting the weight of history: a part of some customers' last baskets is hidden, and foreseen from the rest. #}
{% from "recommend/_ranking.sql" import listed, rule_totals, scored_rules %}
{% from "recommend/_run.sql" import run_rule %}
{% from "recommend/customers/_history.sql" import candidates, carts_with_owners %}

{% macro trial_items(histories, most) %}
-- A row is a product in the last basket of one of the latest customers to come back. A third of each are hidden.
WITH trial AS (
    SELECT customer, customer_key, items, products
    FROM {{ histories.table }}
    WHERE visit = visits AND visits > 1 AND products > 1
    ORDER BY time DESC NULLS LAST, customer
    LIMIT {{ most }}
)
SELECT
    customer AS cart, customer_key, code AS item,
    3 * row_number() OVER (PARTITION BY customer ORDER BY md5(concat(customer_key, {{ separator }}, code))) <= products + 1 AS hidden
FROM (SELECT customer, customer_key, products, {{ d.unnest }}(items) AS id FROM trial) AS entry
JOIN {{ histories.items }} AS mined USING (id)
WHERE kind = 'product'
{% endmacro %}

{% macro shown(trial_items) %}
{# A row is an item that is not hidden. #}
(SELECT cart, item FROM {{ trial_items }} WHERE NOT hidden)
{% endmacro %}

{% macro owners(trial_items) %}
{# A row is a cart with its customer. #}
(SELECT DISTINCT cart, customer_key FROM {{ trial_items }})
{% endmacro %}

{% macro earlier_visits(histories, trial_items) %}
-- A row is a visit of those customers before their last.
SELECT customer, customer_key, visit, visits - 1 AS visits, time, day, items, products
FROM {{ histories.table }}
WHERE visit < visits AND customer IN (SELECT cart FROM {{ trial_items }})
{% endmacro %}

{% macro gains(recommender, habits, carts, trial_items, weights) %}
-- The one row has, for each weight, the discounted gain of the hidden items. Each cart counts once.
WITH {{ carts_with_owners(recommender, habits, carts, 0, 1) }},
{{ run_rule(recommender) }},
{{ scored_rules() }},
{{ rule_totals(many_carts=true) }},
{{ candidates(habits, recommender.top) }},
competing AS {{ d.materialized }} (
    SELECT * FROM candidate WHERE NOT {{ listed("held", "candidate.cart", "candidate.id", true) }}
),
wanted AS (
    SELECT cart, id, count(*) OVER (PARTITION BY cart) AS hidden_items
    FROM {{ trial_items }} AS trial
    JOIN known ON known.code = trial.item
    WHERE hidden
),
placed_hidden AS (
    SELECT
        hidden_items,
{% for weight in weights %}
        count(*) FILTER (WHERE rival.by_rules + {{ weight }} * rival.share >= own.by_rules + {{ weight }} * own.share - 1e-12) AS rank_{{ loop.index }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM competing AS rival
    JOIN (SELECT * FROM competing JOIN wanted USING (cart, id)) AS own USING (cart)
    GROUP BY cart, own.id, hidden_items
)
SELECT
{% for weight in weights %}
    coalesce(sum(CASE WHEN rank_{{ loop.index }} <= {{ recommender.top }} THEN floor(1e6 / ln({{ d.as_double("1 + rank_%d" % loop.index) }}) / hidden_items) END), 0) AS gain_{{ loop.index }}{% if not loop.last %},{% endif +%}
{% endfor %}
FROM placed_hidden
{% endmacro %}
