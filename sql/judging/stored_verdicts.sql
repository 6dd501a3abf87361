{% from "judging/_stored.sql" import no_figures %}
-- A row is a rule with a verdict, as it is stored.
{% set of_rule %}
    {{ name }} AS name, {{ baskets }} AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict,
{%- endset %}
{% if verdicts %}
SELECT
{{ of_rule }}
    rank, customers, evidence, expected_count, size_p_value, improvement,
{% if money %}
    CAST(revenue AS {{ d.double }}) AS revenue,
    -- Two best-sellers miss each other in many baskets, however weak their link. So it counts in full only from an adjusted lift of 2.
    (lhs_count - count) * median_value
        * CASE WHEN verdict IN ('top', 'mirror') THEN least(1, count / expected_count - 1) ELSE 1 END AS open_revenue
{% else %}
    {{ d.as_double("NULL") }} AS revenue, {{ d.as_double("NULL") }} AS open_revenue
{% endif %}
FROM {{ verdicts }} AS rule
LEFT JOIN {{ ranks }} AS ranked USING (lhs_codes, rhs_codes)
{% if money %}
LEFT JOIN {{ money.revenues }} USING (itemset)
LEFT JOIN {{ money.rhs_values }} AS typical ON typical.rhs = rhs_codes
{% endif %}
{% endif %}
{% if verdicts and of_fees %}
UNION ALL
{% endif %}
{% if of_fees %}
SELECT
{{ of_rule }}
    {{ no_figures() }}
FROM {{ of_fees }}
{% endif %}
