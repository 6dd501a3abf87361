-- A row is an examined rule as it is stored.
SELECT
    {{ name }} AS name, {{ baskets }} AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict, evidence, expected_count, size_p_value, improvement,
{% if priced %}
    CAST(revenue AS {{ d.double }}) AS revenue, (lhs_count - count) * typical.value AS open_revenue,
{% endif %}
    CASE WHEN verdict = 'top' THEN
        row_number() OVER (ORDER BY verdict = 'top' DESC, evidence DESC, count DESC, lhs_codes, rhs_codes)
    END AS rank
FROM {{ work("verdicts") }} AS rule
{% if priced %}
LEFT JOIN {{ work("revenues") }} USING (itemset)
LEFT JOIN {{ work("rhs_values") }} AS typical ON typical.id = rule.rhs
{% endif %}
