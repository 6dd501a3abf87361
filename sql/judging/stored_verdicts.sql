{% from "judging/_stored.sql" import figures, no_figures %}
-- A row is a rule with a verdict, as it is stored.
{% set of_rule %}
    {{ name }} AS name, {{ baskets }} AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict,
{%- endset %}
{% if verdicts %}
SELECT
{{ of_rule }}
    {{ figures() }}
FROM {{ verdicts }} AS rule
LEFT JOIN {{ ranks }} AS ranked USING (lhs_codes, rhs_codes)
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
