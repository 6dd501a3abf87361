{% from "mining/focus.sql" import is_named %}
{% from "sequences/_time.sql" import after %}
-- A row is a customer's first purchase of a product. `until` ends its window, and is NULL if the data ends sooner.
-- The mirrored columns are the same if the customer's baskets had come in reverse order, at the same times.
WITH dated AS (
    SELECT customer, visit, time, visits + min(visit) OVER (PARTITION BY customer) - visit AS mirrored_visit
    FROM {{ histories.table }}
    WHERE time IS NOT NULL
),
purchase AS (
    SELECT customer, visit, listed.time, mirror.time AS mirrored_time, {{ d.unnest }}(items) AS id
    FROM {{ histories.table }} AS listed
    JOIN (SELECT customer, mirrored_visit AS visit, time FROM dated) AS mirror USING (customer, visit)
),
earliest AS (
    SELECT customer, id, min(visit) AS visit, min(time) AS time, min(mirrored_time) AS mirrored_time
    FROM purchase
    WHERE id IN (SELECT id FROM {{ histories.items }} WHERE kind = 'product')
{% if named.exclude %}
        AND NOT {{ is_named(named, "id", "exclude") }}
{% endif %}
    GROUP BY customer, id
)
SELECT
    *,
    CAST(CAST(time AS DATE) + 1 AS {{ d.timestamp }}) AS next_day,
    CAST(CAST(mirrored_time AS DATE) + 1 AS {{ d.timestamp }}) AS mirrored_next_day,
    CASE WHEN {{ after("time", within) }} <= {{ histories.end }} THEN {{ after("time", within) }} END AS until,
    CASE WHEN {{ after("mirrored_time", within) }} <= {{ histories.end }} THEN {{ after("mirrored_time", within) }} END AS mirrored_until
FROM earliest
