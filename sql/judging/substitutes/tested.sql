{% from "judging/_tests.sql" import chernoff %}
{% from "judging/per_customer/chances.sql" import chance, join_factors %}
{% from "judging/substitutes/_customer.sql" import customer %}
{% macro on_sale(day) %}({{ day | sql }} IS NULL OR {{ day | sql }} BETWEEN first_day AND last_day){% endmacro %}
-- A row is a pair that its own buyers put in one basket far less often than chance would.
-- A customer's purchases of the commoner item are spread over their baskets by how it sold at that size, store and week.
WITH shopper AS {{ d.materialized }} (
    SELECT basket, {{ customer(shoppers) }} AS customer, cell, day FROM {{ shoppers.baskets }} AS shopper
),
entry AS {{ d.materialized }} (
    SELECT CAST(key AS INTEGER) AS item, basket, customer, shopper.cell, day
    FROM {{ holders }}
    JOIN shopper USING (basket)
    WHERE key IN (SELECT rarer FROM {{ pairs }} UNION ALL SELECT commoner FROM {{ pairs }})
),
buyer AS (
    SELECT item, customer, bought, first_day, last_day
    FROM (SELECT item, customer, count(*) AS bought FROM entry GROUP BY item, customer) AS purchases
    JOIN (SELECT item, min(day) AS first_day, max(day) AS last_day FROM entry GROUP BY item) AS season USING (item)
    WHERE item IN (SELECT commoner FROM {{ pairs }})
),
appetite AS (
    SELECT item, customer, first_day, last_day, bought / sum(visit.baskets * {{ chance(chances) }}) AS appetite
    FROM (SELECT customer, cell, day, count(*) AS baskets FROM shopper GROUP BY customer, cell, day) AS visit
    JOIN {{ shoppers.cells }} AS cell USING (cell)
    JOIN buyer USING (customer)
    {{ join_factors(chances, "buyer.item") }}
    WHERE {{ on_sale("day") }}
    GROUP BY item, customer, first_day, last_day, bought
),
expected AS (
    SELECT rarer, commoner, pooled, sum(expected) AS expected, sum(baskets) AS trials
    FROM (
        -- The rarer item fills one of the basket's slots.
        SELECT
            rarer, commoner, visit.customer < 0 AS pooled, visit.baskets,
            visit.baskets * least(1, appetite * {{ chance(chances) }}) * (1 - 1 / size) AS expected
        FROM (SELECT item, customer, cell, day, count(*) AS baskets FROM entry GROUP BY item, customer, cell, day) AS visit
        JOIN {{ shoppers.cells }} AS cell USING (cell)
        JOIN {{ pairs }} AS pair ON rarer = visit.item
        JOIN appetite ON appetite.item = commoner AND appetite.customer = visit.customer
        {{ join_factors(chances, "commoner") }}
        WHERE {{ on_sale("day") }}
    ) AS by_visit
    GROUP BY rarer, commoner, pooled
),
together AS (
    SELECT rarer, commoner, one.customer < 0 AS pooled, count(*) AS together
    FROM entry AS one
    JOIN entry AS other USING (basket)
    JOIN {{ pairs }} AS pair ON rarer = one.item AND commoner = other.item
    GROUP BY 1, 2, 3
),
compared AS (
    SELECT rarer, commoner, pooled, expected, trials, coalesce(together, 0) AS together
    FROM expected
    LEFT JOIN together USING (rarer, commoner, pooled)
),
significant AS (
    SELECT *
    FROM (
        SELECT
            rarer, commoner,
            ln({{ d.as_double(pairs_searched) }}) + {{ chernoff("trials - together", "trials - expected", "trials") }} AS log_p
        FROM compared
        WHERE {% if shoppers.any_return %}NOT {% endif %}pooled AND together <= {{ far_less }} * expected
    ) AS tested
    WHERE log_p <= ln({{ significance }})
)
SELECT
    {{ name }} AS name, {{ baskets.count }} AS baskets, commoner.code AS lhs, rarer.code AS rhs,
    commoner.label AS lhs_labels, rarer.label AS rhs_labels, total.count, commoner.count AS lhs_count, rarer.count AS rhs_count,
    {{ d.round("expected_count", 7) }} AS expected_count, {{ d.exp("log_p") }} AS size_p_value
FROM (
    SELECT rarer, commoner, CAST(sum(together) AS BIGINT) AS count, sum(expected) AS expected_count FROM compared GROUP BY rarer, commoner
) AS total
JOIN significant USING (rarer, commoner)
JOIN {{ baskets.items }} AS rarer ON rarer.id = total.rarer
JOIN {{ baskets.items }} AS commoner ON commoner.id = total.commoner
WHERE total.count <= {{ far_less }} * expected_count
