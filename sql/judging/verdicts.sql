-- A row is an examined rule with its verdict. Logarithms are rounded, so that the order of summing does not show.
WITH weakest AS (
    SELECT
        rule,
        bool_and(proven) AS proven,
        greatest({{ d.round("max(CASE WHEN shorter < 0 THEN expected END)", 7) }}, 1e-7) AS expected_count,
        {{ d.round("max(CASE WHEN shorter < 0 THEN test.log_p END)", 6) }} AS log_p,
        {{ d.round("max(test.log_p)", 6) }} AS by_size,
        max(shorter_confidence) AS best_shorter
    FROM {{ size_tests }} AS test
    GROUP BY rule
),
tested AS (
    SELECT
        examined.*, proven, expected_count, log_p, best_shorter,
        CASE
            WHEN NOT proven THEN 'unproven'
            WHEN by_size > log_limit THEN 'basket size'
{% if per_customer %}
            WHEN by_customer > log_limit THEN 'few customers'
            WHEN by_control > log_limit THEN 'store or season'
        END AS failure,
        greatest(by_size, by_customer, by_control) AS weakest_log_p,
        customers
{% else %}
        END AS failure,
        by_size AS weakest_log_p,
        CAST(NULL AS BIGINT) AS customers
{% endif %}
    FROM {{ examined }} AS examined
    JOIN weakest USING (rule)
{% if per_customer %}
    LEFT JOIN {{ per_customer }} AS per_customer USING (rule)
{% endif %}
)
SELECT
    itemset, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, customers, expected_count,
    CASE
        WHEN failure IS NOT NULL THEN failure
        WHEN row_number() OVER (
            PARTITION BY itemset ORDER BY failure IS NULL DESC, {{ d.ratio("count", "lhs_count") }} DESC, rhs_count, lhs_codes
        ) > 1 THEN 'mirror'
        ELSE 'top'
    END AS verdict,
    CASE WHEN proven THEN (log_limit - {{ log_significance }} - weakest_log_p) / ln(10) END AS evidence,
    {{ d.exp("least(0, log_p - log_limit + %s)" % ([log_significance] | join)) }} AS size_p_value,
    CASE WHEN proven THEN {{ d.ratio("count", "lhs_count") }} - best_shorter END AS improvement
FROM tested
