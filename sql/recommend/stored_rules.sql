-- A row is a rule that a published run recommends by.
{% for table in ("stored_rules", "stored_partner_rules") %}
SELECT lhs, rhs, count, lhs_count, rhs_count, baskets, {% if loop.first %}{{ d.as_double("NULL") }} AS {% endif %}strength
FROM {{ results.table(table) }}
WHERE run_id = {{ run_id }}{% if loop.first %} UNION ALL{% endif +%}
{% endfor %}
