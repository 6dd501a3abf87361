-- A row is one of a run's rules or itemsets, best first.
SELECT *
FROM {{ table }}
WHERE run_id = {{ run.run_id }}
{% for item in items %}
    AND ({% for side in sides %}list_contains({{ side | id }}, {{ item }}){% if not loop.last %} OR {% endif %}{% endfor %})
{% endfor %}
ORDER BY {{ sort | id }} DESC NULLS LAST, count DESC{% for side in sides %}, {{ side | id }}{% endfor +%}
{% if limit %}
LIMIT {{ limit }}
{% endif %}
