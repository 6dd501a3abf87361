{% macro by_sort(changes) %}
-- A row is a sort of change.
SELECT sort, count(*) AS changes FROM {{ changes }} WHERE listed GROUP BY sort
{% endmacro %}

{% macro flows(changes) %}
-- A row is the customers who went from one segment to another, or came, or left.
SELECT
    change, earlier_segment, earlier_label, segment, label,
    count(*) AS customers,
    count(*) FILTER (WHERE cause = 'customer') AS changed,
    count(*) FILTER (WHERE cause = 'boundary') AS by_boundaries
FROM {{ changes }}
GROUP BY change, earlier_segment, earlier_label, segment, label
ORDER BY customers DESC, change, earlier_segment, segment
{% endmacro %}
