-- A row is an examined rule with its verdict. Sums are rounded, so that the order of summing does not show.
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
            WHEN by_either > log_limit THEN CASE
                WHEN t_of_many < least({{ least_t }}, sqrt(-2 * log_limit)) THEN 'same shoppers'
                WHEN by_customer > log_limit THEN 'few customers'
                -- A promotion in all stores at once is a season to the controls.
                WHEN by_control > log_limit AND coalesce(promoted_share, 0) <= 0.5 THEN 'store or season'
                ELSE 'promotion'
            END
            WHEN only_promoted THEN 'promotion'
            WHEN t < least({{ least_t }}, sqrt(-2 * log_limit)) THEN 'same shoppers'
        END AS failure,
        greatest(by_size, by_either) AS weakest_log_p,
        usual_count, standard_error, promoted_share
{% else %}
        END AS failure,
        by_size AS weakest_log_p,
{% if is_controlled %}
        {{ d.as_double("NULL") }} AS usual_count, {{ d.as_double("NULL") }} AS standard_error,
{% else %}
        usual_count,
        sqrt(count * (1 - {{ d.ratio("count", "lhs_count") }}) + usual_count * usual_count / (rhs_count - count + 1)) AS standard_error,
{% endif %}
        {{ d.as_double("NULL") }} AS promoted_share
{% endif %}
    FROM {{ examined }} AS examined
    JOIN weakest USING (rule)
{% if per_customer %}
    LEFT JOIN {{ per_customer }} AS per_customer USING (rule)
{% elif not is_controlled %}
    -- Each basket is a buyer of its own, and only its size is known.
    JOIN (
        SELECT rule, least(lhs_count, expected_count * (rhs_count - count + 1) / (greatest(rhs_count - expected_count, 0) + 1)) AS usual_count
        FROM {{ examined }} AS examined
        JOIN weakest USING (rule)
    ) AS by_size_alone USING (rule)
{% endif %}
)
SELECT
    itemset, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, expected_count,
    CASE
        WHEN failure IS NOT NULL THEN failure
        WHEN row_number() OVER (
            PARTITION BY itemset ORDER BY failure IS NULL DESC, {{ d.ratio("count", "lhs_count") }} DESC, rhs_count, lhs_codes
        ) > 1 THEN 'mirror'
        ELSE 'top'
    END AS verdict,
    CASE WHEN proven THEN (log_limit - {{ log_significance }} - weakest_log_p) / ln(10) END AS evidence,
    {{ d.exp("least(0, log_p - log_limit + %s)" % ([log_significance] | join)) }} AS size_p_value,
    CASE WHEN proven THEN {{ d.ratio("count", "lhs_count") }} - best_shorter END AS improvement,
    {{ d.round("usual_count", 6) }} AS usual_count, {{ d.round("standard_error", 6) }} AS standard_error, promoted_share
FROM tested
