{% from "mining/focus.sql" import is_named %}
-- A row is a pair that more customers bought in this order than they would have with their baskets reversed.
-- Purchases on one day are no evidence: a till may always ring two items up on two receipts.
WITH compared AS (
    SELECT
        earlier.id AS lhs, later.id AS rhs,
        coalesce(later.time >= earlier.next_day AND later.time <= earlier.until, FALSE) AS forwards,
        coalesce(later.mirrored_time >= earlier.mirrored_next_day AND later.mirrored_time <= earlier.mirrored_until, FALSE) AS backwards
    FROM {{ firsts }} AS later
    JOIN (SELECT * FROM {{ firsts }} WHERE id % {{ parts }} = {{ part }}) AS earlier USING (customer)
),
counted AS (
    SELECT lhs, rhs, count(*) FILTER (WHERE forwards) AS ahead, count(*) FILTER (WHERE backwards) AS behind
    FROM compared
    WHERE forwards <> backwards
    GROUP BY lhs, rhs
),
-- The sign test. The binomial tail is at most its first term times a geometric series.
tested AS (
    SELECT
        lhs, rhs,
        {{ d.log_factorial("(ahead + behind)") }} - {{ d.log_factorial("ahead") }} - {{ d.log_factorial("behind") }}
            - (ahead + behind) * ln({{ d.as_double("2") }}) - ln(greatest(1 - {{ d.ratio("behind", "ahead + 1") }}, 1e-30)) AS log_p
    FROM counted
    WHERE ahead >= {{ least }} AND ahead > behind
)
SELECT *
FROM tested
WHERE log_p <= {{ log_level }}
{% for side in ("lhs", "rhs") if named[side] %}
    AND ({{ is_named(named, side, side) }} OR (SELECT count(*) FROM {{ named.table }} WHERE flag = {{ side }}) = 0)
{% endfor %}
