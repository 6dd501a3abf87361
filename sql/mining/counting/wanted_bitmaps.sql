{% from "mining/_itemsets.sql" import items %}
{% from "mining/counting/_bitmaps.sql" import bitmap_id %}
-- A row is an item or a pair that gets a bitmap: all that these itemsets, and so all later candidates, are made of.
SELECT {% if projected %}i1 AS root, {% endif %}{{ bitmap_id(projected, "i1", "item") }} AS bitmap_id
FROM (SELECT DISTINCT {% if projected %}i1, {% endif %}{{ d.unnest }}({{ d.array(items(1 + projected, size)) }}) AS item FROM {{ itemsets }} AS itemset) AS part
