{% from "mining/_shared.sql" import items %}
-- A row is an itemset with its count in all baskets.
CREATE OR REPLACE TEMP TABLE {{ work("known", size) }} AS
{% if size == 1 %}
SELECT i1 FROM {{ work("level", 1) }}
{% else %}
SELECT {{ items(1, size) }}, counts.count
FROM {{ work("level", size) }} AS itemset
JOIN {{ work("counts") }} AS counts ON counts.candidate = itemset.id
{% endif %}
