-- A row is an examined rule as it is stored.
SELECT
    {{ name }} AS name, {{ baskets }} AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict, evidence, customers, expected_count, size_p_value, improvement,
{% if money %}
    CAST(revenue AS {{ d.double }}) AS revenue, (lhs_count - count) * median_value AS open_revenue,
{% endif %}
    CASE WHEN verdict = 'top' THEN
        row_number() OVER (ORDER BY verdict = 'top' DESC, evidence DESC, count DESC, lhs_codes, rhs_codes)
    END AS rank
FROM {{ verdicts }} AS rule
{% if money %}
LEFT JOIN {{ money.revenues }} USING (itemset)
LEFT JOIN {{ money.rhs_values }} AS typical ON typical.rhs = rhs_codes
{% endif %}
