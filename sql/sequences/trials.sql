-- A row is a customer who first bought a pair's left side with a full window ahead, and had not had its right side.
-- `days` is their wait for it, if it came in the window. `chance` follows from their shopping in the window alone.
WITH trip AS {{ d.materialized }} (
    SELECT customer, visit, time, products, CAST(12 * extract(YEAR FROM time) + extract(MONTH FROM time) AS INTEGER) AS month
    FROM {{ histories.table }}
    WHERE time IS NOT NULL
),
opening AS {{ d.materialized }} (
    SELECT customer, id AS lhs, time, until FROM {{ firsts }} WHERE until IS NOT NULL AND id IN (SELECT lhs FROM {{ pairs }})
),
taken_up AS {{ d.materialized }} (
    SELECT customer, id AS rhs, visit, time FROM {{ firsts }} WHERE id IN (SELECT rhs FROM {{ pairs }})
),
-- First purchases of the right side in a month, for each product bought by customers who had not had it. The visit
-- of the first purchase counts half.
rate AS (
    SELECT rhs, month, {{ d.ratio("2 * first_purchases", "2 * everyone.products - halves_after") }} AS rate
    FROM (
        SELECT
            rhs, month, count(*) FILTER (WHERE trip.visit = taken_up.visit) AS first_purchases,
            sum(CASE WHEN trip.visit = taken_up.visit THEN products ELSE 2 * products END) AS halves_after
        FROM trip
        JOIN taken_up USING (customer)
        WHERE trip.visit >= taken_up.visit
        GROUP BY rhs, month
    ) AS monthly
    JOIN (SELECT month, sum(products) AS products FROM trip GROUP BY month) AS everyone USING (month)
    WHERE first_purchases > 0
),
shopping AS (
    SELECT customer, lhs, month, CAST(sum(products) AS BIGINT) AS products
    FROM trip
    JOIN opening USING (customer)
    WHERE trip.time > opening.time AND trip.time <= until
    GROUP BY customer, lhs, month
),
exposure AS (
    SELECT customer, lhs, rhs, sum(products * rate) AS hazard
    FROM shopping
    JOIN (SELECT lhs, rhs, month, rate FROM {{ pairs }} AS pair JOIN rate USING (rhs)) AS rated USING (lhs, month)
    GROUP BY customer, lhs, rhs
)
SELECT
    lhs, rhs, customer, until,
    CASE WHEN taken_up.time <= until THEN {{ d.days_between("CAST(opening.time AS DATE)", "CAST(taken_up.time AS DATE)") }} END AS days,
    1 - {{ d.exp("(-coalesce(hazard, 0))") }} AS chance
FROM opening
JOIN {{ pairs }} AS pair USING (lhs)
LEFT JOIN taken_up USING (customer, rhs)
LEFT JOIN exposure USING (customer, lhs, rhs)
WHERE taken_up.time IS NULL OR taken_up.time > opening.time
