{# What `--offer new` knows of the items, from all the customers. #}
{% from "recommend/_ranking.sql" import known %}
{% from "recommend/_run.sql" import run_item %}
{% from "sequences/_time.sql" import age, decayed %}

{% macro reach(habits, half_life, added) %}
{% set end = habits.histories.end %}
{% set age = "coalesce(%s, 9999)" % age("last_day", end) if end else "0" %}
-- A row is an item that may be offered, with the number of its customers, recent ones weighing more. The run's own
-- sales count as {{ added }} customers of its best-seller, and decide where the customers are few.
WITH {{ run_item(habits.recommender) }},
{{ known() }},
counted AS (
    SELECT id, coalesce(customers, 0) / 1e6 + {{ added }} * {{ d.ratio("count", "SELECT max(count) FROM known WHERE offered") }} AS reach
    FROM known
    LEFT JOIN (SELECT id, {{ d.as_double("sum(%s)" % decayed(age, half_life)) }} AS customers FROM {{ habits.table }} GROUP BY id) AS bought USING (id)
    WHERE offered
)
SELECT
    CAST(id AS INTEGER) AS id,
    reach / first_value(reach) OVER (ORDER BY reach DESC, id) AS reach,
    CAST(row_number() OVER (ORDER BY reach DESC, id) AS INTEGER) AS place
FROM counted
{% endmacro %}

{% macro affinities(habits, reach, popular, one_in, added) %}
-- A row is an item and a popular one. `affinity` is the log, in millionths, of how many more of the item's customers
-- have bought the popular one than customers who have bought as many popular items.
WITH sampled AS {{ d.materialized }} (
    SELECT customer, id FROM {{ habits.table }} WHERE customer % {{ one_in }} = 0
),
holding AS {{ d.materialized }} (
    SELECT customer, id AS popular FROM sampled WHERE id IN (SELECT id FROM {{ reach }} WHERE place <= {{ popular }})
),
common AS {{ d.materialized }} (
    SELECT customer, id FROM sampled WHERE id IN (SELECT id FROM sampled GROUP BY id HAVING count(*) >= {{ 2 * added }})
),
together AS (
    SELECT id, popular, count(*) AS customers FROM common JOIN holding USING (customer) GROUP BY id, popular
),
breadth AS (
    SELECT id, CAST(sum(held) AS BIGINT) AS held
    FROM common
    JOIN (SELECT customer, count(*) AS held FROM holding GROUP BY customer) AS shopper USING (customer)
    GROUP BY id
),
popularity AS (
    SELECT popular, {{ d.ratio("count(*)", "SELECT count(*) FROM holding") }} AS share FROM holding GROUP BY popular
)
SELECT id, popular, CAST(floor(1e6 * ln((coalesce(customers, 0) + {{ added }}) / (held * share + {{ added }})) + 0.5) AS INTEGER) AS affinity
FROM breadth
CROSS JOIN popularity
LEFT JOIN together USING (id, popular)
{% endmacro %}

{% macro customers(histories) %}
-- The one row counts the customers.
SELECT count(*) AS customers FROM {{ histories.table }} WHERE visit = 1
{% endmacro %}
