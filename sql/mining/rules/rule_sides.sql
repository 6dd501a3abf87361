{% from "db/_encoding.sql" import decoded %}
{% from "views/_rules.sql" import rule_id as id_of %}
-- A row is a rule whose id starts as given.
{% for table in ("stored_rules", "stored_partner_rules") %}
SELECT {{ decoded("lhs") }} AS lhs, {{ decoded("rhs") }} AS rhs, count, lhs_count
FROM {{ results.table(table) }}
WHERE run_id = {{ run_id }} AND starts_with({{ id_of("lhs", "rhs") }}, {{ rule_id }})
{% if loop.first %}
UNION
{% endif %}
{% endfor %}
LIMIT 2
