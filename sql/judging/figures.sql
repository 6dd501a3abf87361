{% set unknown = d.as_double("NULL") %}
{% set value = "median_value" | sql if rhs_values else unknown %}
-- A row is an examined rule with all its figures.
SELECT
    rule.*,
    {% if totals %}customers, {{ d.as_double("revenue") }}{% else %}CAST(NULL AS BIGINT) AS customers, {{ unknown }}{% endif %} AS revenue,
    -- Two best-sellers miss each other in many baskets, however weak their link. So it counts in full only from an adjusted lift of 2.
    (lhs_count - count) * {{ value }}
        * CASE WHEN verdict IN ('top', 'mirror') THEN least(1, count / expected_count - 1) ELSE 1 END AS open_revenue,
    CASE WHEN usual_count IS NOT NULL THEN count / greatest(usual_count, {{ least_usual }}) END AS controlled_lift,
    count - usual_count AS extra_baskets,
    (count - usual_count) * {{ value }} AS extra_revenue,
    (count - usual_count - 1.96 * standard_error) * {{ value }} AS extra_revenue_low,
    (count - usual_count + 1.96 * standard_error) * {{ value }} AS extra_revenue_high,
    CAST(CASE WHEN variant.lhs_codes IS NULL THEN 'complement' ELSE 'variant' END AS {{ d.text }}) AS relation
FROM {{ verdicts }} AS rule
LEFT JOIN {{ variants }} AS variant ON variant.lhs_codes = rule.lhs_codes AND variant.rhs_codes = rule.rhs_codes
{% if totals %}
LEFT JOIN {{ totals }} AS total USING (itemset)
{% endif %}
{% if rhs_values %}
LEFT JOIN {{ rhs_values }} AS typical ON typical.rhs = rule.rhs_codes
{% endif %}
