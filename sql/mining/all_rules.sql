{# A row is a rule: the ids of its itemset and of its two sides, with its size and count. #}
(
{% for (size, _), table in tables.items() %}
    SELECT itemset, {{ size }} AS size, lhs, rhs, count FROM {{ table }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
