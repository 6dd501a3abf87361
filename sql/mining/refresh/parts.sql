{% from "mining/_shared.sql" import items %}
{# A row is the root of one of these itemsets, which is its item with the highest id, and one of its other items. #}
(
{% for size, table in tables.items() %}
    SELECT i1, unnest([{{ items(2, size) }}]) AS i2 FROM {{ table }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
