{% from "mining/counting/strata.sql" import by_size, size_of %}
{# Baskets by who bought them, and by the covariates that the tests control for. #}

{% set day = d.days_between("DATE '2001-01-01'", "CAST(time AS DATE)") %}{# from a Monday #}

{% macro value_of(control) -%}
{% if control == "month" -%}
coalesce(CAST(extract(year FROM time) * 12 + extract(month FROM time) AS INTEGER), 0)
{%- elif control == "week" -%}
coalesce(({{ day }} + 7000000) {{ d.div }} 7, 0)
{%- elif control == "guest" -%}
CASE WHEN customer IS NULL THEN 1 ELSE 0 END
{%- else -%}
coalesce({{ control | id }}, '')
{%- endif %}
{%- endmacro %}

{% macro spread(visits, controls) %}
-- The one row counts the baskets, the customers, and the values of each control.
WITH visit AS {{ d.materialized }} (
    SELECT customer{% for control in controls %}, {{ value_of(control) }} AS {{ control | id }}{% endfor +%}
    FROM {{ visits }} AS visit
),
customer AS (SELECT customer, count(*) AS baskets FROM visit WHERE customer IS NOT NULL GROUP BY customer),
counted AS (
    SELECT count(*) AS baskets, count(customer) AS known{% for control in controls %}, count(DISTINCT {{ control | id }}) AS {{ control | id }}{% endfor %} FROM visit
)
SELECT counted.*, (SELECT coalesce(max(baskets), 0) FROM customer) AS most_visits,
    (SELECT count(*) FROM customer) AS customers, (SELECT CAST(coalesce(sum(baskets), 0) AS BIGINT) FROM customer WHERE baskets > 1) AS of_returning
FROM counted
{% endmacro %}

{% macro covered(baskets, promotions) %}
-- The one row counts the baskets whose promotions are known.
SELECT count(*) FROM {{ baskets.table }} AS listed JOIN {{ promotions.occasions }} AS sold USING ({{ baskets.key | join }})
{% endmacro %}

{% macro baskets(visits, controls, baskets, promotions) %}
-- A row is a basket with its buyer and its cell: one group, size stratum, occasion and value of each control.
-- A buyer or a cell has the number of its first basket. A basket without a customer has a buyer of its own.
-- `draw` lies between 0 and 1, and is the same for all of a buyer's baskets.
WITH visit AS {{ d.materialized }} (
    SELECT
        basket, group_id, {{ size_of(baskets) }} AS products, {{ by_size(baskets) }} AS stratum, {{ day }} AS day,
        customer
{% for control in controls %}
        , {{ value_of(control) }} AS value_{{ loop.index }}
{% endfor %}
{% if promotions %}
        , coalesce(occasion, 0) AS occasion
    FROM {{ visits }} AS visit
    LEFT JOIN (
        SELECT listed.rowid AS basket, occasion FROM {{ baskets.table }} AS listed JOIN {{ promotions.occasions }} AS sold USING ({{ baskets.key | join }})
    ) AS covered USING (basket)
{% else %}
        , 0 AS occasion
    FROM {{ visits }} AS visit
{% endif %}
),
{% set cell_key %}group_id, stratum, occasion{% for _ in controls %}, value_{{ loop.index }}{% endfor %}{% endset %}
cell AS (SELECT {{ cell_key }}, min(basket) AS cell FROM visit GROUP BY {{ cell_key }}),
buyer AS (
    SELECT customer, min(basket) AS buyer_id, count(*) AS visits, row_number() OVER (ORDER BY customer) AS place
    FROM visit
    WHERE customer IS NOT NULL
    GROUP BY customer
)
SELECT
    basket, CAST(coalesce(buyer_id, basket) AS INTEGER) AS buyer_id, buyer_id IS NOT NULL AS known, CAST(cell AS INTEGER) AS cell,
    coalesce(visits > 1, FALSE) AS comes_back, {{ d.ratio("CAST(coalesce(place, basket) AS BIGINT) * 618034 % 1000003", 1000003) }} AS draw,
    products, day, {{ cell_key }}
FROM visit
JOIN cell USING ({{ cell_key }})
LEFT JOIN buyer USING (customer)
{% endmacro %}

{% macro cells(baskets, controls) %}
-- A row is a cell, with its baskets and their mean size, or 1 where they hold only fees. c1, c2, ... number the values of the controls.
{% set cell_key %}cell, group_id, stratum, occasion{% for _ in controls %}, value_{{ loop.index }}{% endfor %}{% endset %}
SELECT
    cell, group_id, stratum, occasion, count(*) AS count, greatest(avg({{ d.as_double("products") }}), 1) AS size
{% for _ in controls %}
    , CAST(dense_rank() OVER (ORDER BY value_{{ loop.index }}) AS INTEGER) AS c{{ loop.index }}
{% endfor %}
FROM {{ baskets }}
GROUP BY {{ cell_key }}
{% endmacro %}

{% macro widths(cells, controls) %}
-- The one row has a number above every stratum, and above the values of each control.
SELECT max(stratum) + 1 AS strata{% for _ in controls %}, max(c{{ loop.index }}) + 1 AS c{{ loop.index }}{% endfor %} FROM {{ cells }}
{% endmacro %}
