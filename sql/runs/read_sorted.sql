{% macro holds_any(side, codes) -%}
{% if not read.lists -%}
{{ side }} IN ({{ codes | join }})
{%- elif codes | length == 1 -%}
{{ d.has(side, codes | join) }}
{%- else -%}
EXISTS (SELECT 1 FROM unnest({{ side }}) AS member (code) WHERE code IN ({{ codes | join }}))
{%- endif %}
{%- endmacro %}
-- A row is one of a run's rules, itemsets or pairs, best first.
SELECT {% for column in read.columns %}{{ column | id }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM {{ read.view }}
{% if read.improvements %}
JOIN (SELECT run_id, rule_id, improvement FROM {{ read.improvements }}) AS improved USING (run_id, rule_id)
{% endif %}
{% if read.explanations %}
LEFT JOIN (
    SELECT run_id, rule_id, explained_by, category AS explaining_category FROM {{ read.explanations }}
) AS explained USING (run_id, rule_id)
{% endif %}
WHERE run_id = {{ run.run_id }}
{% for column, value in read.equal.items() %}
    AND {{ column | id }} = {{ value }}
{% endfor %}
{% if read.condition %}
    AND {{ read.condition }}
{% endif %}
{% for codes in items %}
    AND ({% for side in read.sides %}{{ holds_any(side | id, codes) }}{% if not loop.last %} OR {% endif %}{% endfor %})
{% endfor %}
ORDER BY {% if read.trusted_first %}rank IS NULL, {% endif %}{% if read.least_count %}count < {{ read.least_count }}, {% endif %}{{ read.sort | id }} {% if not ascending %}DESC {% endif %}NULLS LAST, count DESC{% for column in read.sides + read.ties %}, {{ column | id }}{% endfor +%}
{% if limit %}
LIMIT {{ limit }}
{% endif %}
