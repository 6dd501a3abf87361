{% from "recommend/_ranking.sql" import known %}
{% from "recommend/_run.sql" import run_item %}
{% from "sequences/_time.sql" import age, decayed %}
{% set histories = habits.histories %}
-- A row is an item that may be offered again. `popularity` is its share of the latest baskets. `staying` scales a
-- customer's habit by the share of the item's sales that are repeats, and by its trend.
WITH {{ run_item(habits.recommender) }},
{{ known() }},
trip AS {{ d.materialized }} (
    SELECT items, {{ decayed("coalesce(%s, 9999)" % age("day", histories.end), half_life) }} AS weight FROM {{ histories.table }}
),
total AS (
    SELECT count(*) AS baskets, {{ d.as_double("sum(weight)") }} / 1e6 + 1 AS baskets_lately FROM trip
),
latest AS (
    SELECT code, lately
    FROM (
        SELECT id, {{ d.as_double("sum(weight)") }} / 1e6 AS lately
        FROM (SELECT weight, {{ d.unnest }}(items) AS id FROM trip) AS entry
        GROUP BY id
    ) AS summed
    JOIN {{ histories.items }} AS mined USING (id)
),
bought AS (
    SELECT id, count(*) AS customers, {{ d.as_double("sum(purchases)") }} AS purchases FROM {{ habits.table }} GROUP BY id
)
SELECT
    CAST(id AS INTEGER) AS id, lately / baskets_lately AS popularity, row_number() OVER (ORDER BY lately DESC, id) AS place,
    sqrt((purchases - customers + 1) / (purchases + 5))
        * power((lately + 2) / (purchases / baskets * baskets_lately + 2), {{ 0.2 }}) AS staying
FROM known
JOIN bought USING (id)
JOIN latest USING (code)
CROSS JOIN total
WHERE offered
