{% macro all_pairs(items, batch) %}
-- A row is a pair of frequent items. This batch: i1 from {{ batch.start }} to {{ batch.stop - 1 }}.
SELECT rarer.i1, commoner.i1 AS i2, 0 AS count
FROM {{ items }} AS rarer
JOIN {{ items }} AS commoner ON commoner.i1 < rarer.i1
WHERE rarer.i1 >= {{ batch.start }} AND rarer.i1 < {{ batch.stop }}
{% endmacro %}

{% macro long_baskets(baskets, long_from) %}
-- A row is a basket so long that its pairs are counted on bitmaps.
SELECT items FROM {{ baskets }} WHERE {{ d.len }}(items) >= {{ long_from }}
{% endmacro %}

{% macro in_long_baskets(items, baskets) %}
-- A row is a frequent item, with its count in the long baskets.
SELECT i1 AS item, coalesce(counted.count, 0) AS count
FROM {{ items }}
LEFT JOIN (
    SELECT item, count(*) AS count FROM (SELECT {{ d.unnest }}(items) AS item FROM {{ baskets }}) AS entry GROUP BY item
) AS counted ON counted.item = i1
{% endmacro %}
