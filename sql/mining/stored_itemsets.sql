-- A row is a frequent itemset as it is stored.
SELECT {{ name }} AS name, {{ search.baskets.count }} AS baskets, *
FROM (
{% for size in range(1, search.longest + 1) %}
    SELECT codes AS items, labels, {{ size }} AS size, count FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
) AS itemset
