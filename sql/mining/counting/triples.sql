{% from "mining/counting/_bitmaps.sql" import each_word, root_of, shared %}
-- A row is a frequent triple. The projected bitmaps of pairs with one root are joined to each other and counted at
-- once. With millions of joins, that is cheaper than pruning them and storing the candidates first.
WITH bitmap AS {{ d.materialized }} (
    SELECT root, CAST(bitmap_id - root * (root - 1) {{ d.div }} 2 AS INTEGER) AS item, root * {{ layout.blocks }} + block AS root_block, {{ each_word(layout.words) }}
    FROM (SELECT CAST({{ root_of("bitmap_id") }} AS BIGINT) AS root, * FROM {{ bitmaps }}) AS rooted
    WHERE root % {{ batches }} = {{ batch }}
),
shared_bits AS (
    SELECT
        CAST(rarer.root AS INTEGER) AS i1, rarer.item AS i2, commoner.item AS i3,
        {{ shared("rarer", "commoner", layout.words) }} AS count
    FROM bitmap AS rarer
    JOIN bitmap AS commoner ON commoner.root_block = rarer.root_block AND commoner.item < rarer.item
    OFFSET 0  -- keeps the filter below from computing the count a second time
)
SELECT i1, i2, i3, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
WHERE count > 0
GROUP BY i1, i2, i3
HAVING sum(shared_bits.count) >= {{ min_count }}
