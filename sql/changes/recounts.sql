{% macro to_count(lost) %}
-- A row is a lost itemset that must be counted on the baskets.
SELECT rowid AS key, items FROM {{ lost }} WHERE items IS NOT NULL
{% endmacro %}

{% macro stored(lost, counts) %}
-- A row is a lost itemset with its count today, as it is stored.
SELECT codes AS items, CASE WHEN lost.items IS NULL THEN rarest_count ELSE coalesce(counts.count, 0) END AS count
FROM {{ lost }} AS lost
LEFT JOIN {{ counts }} AS counts ON counts.key = lost.rowid
{% endmacro %}
