-- A row is a lost itemset with its count today, as it is stored.
SELECT items, rarest_count AS count FROM {{ work("lost") }} WHERE size = 1 OR rarest_count = 0
{% for size in sizes %}
UNION ALL
SELECT items, count FROM {{ work("recounted", size) }}
{% endfor %}
