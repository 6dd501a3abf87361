-- A row is a pair that more customers went on to buy than chance allows, as it is stored.
WITH counted AS (
    SELECT
        lhs, rhs, count(days) AS customers, count(*) AS lhs_customers,
        greatest({{ d.round("sum(chance)", 6) }}, 1e-6) AS expected, {{ d.median("days") }} AS median_days
    FROM (
{{ trials }}
    ) AS trial
    GROUP BY lhs, rhs
),
-- Chernoff's bound, which holds for independent customers of unequal chances.
tested AS (
    SELECT
        *,
        customers * ln(expected / greatest(customers, 1))
            + (lhs_customers - customers) * ln(greatest(lhs_customers - expected, 1e-6) / greatest(lhs_customers - customers, 1)) AS log_bound
    FROM counted
    WHERE customers > expected
)
SELECT
    earlier.code AS lhs, later.code AS rhs, earlier.label AS lhs_label, later.label AS rhs_label,
    customers, lhs_customers, expected AS expected_customers, {{ d.as_double("median_days") }} AS median_days,
    {{ tests }} * {{ d.exp("greatest(log_p, log_bound)") }} AS p_value
FROM tested
JOIN {{ pairs }} AS pair USING (lhs, rhs)
JOIN {{ items }} AS earlier ON earlier.id = tested.lhs
JOIN {{ items }} AS later ON later.id = tested.rhs
WHERE log_bound <= {{ log_level }}
