{% from "mining/_shared.sql" import each_word, root_of, shared %}
-- A row is a frequent triple. The projected bitmaps of pairs with one root are joined to each other and counted at
-- once. Where there are millions of joins, that costs less than pruning them, and writing what is left, would.
{% if batch == 0 %}
CREATE OR REPLACE TEMP TABLE {{ work("triples") }} AS
{% else %}
INSERT INTO {{ work("triples") }}
{% endif %}
WITH cover AS {{ d.materialized }} (
    SELECT root, CAST(atom - root * (root - 1) {{ d.div }} 2 AS INTEGER) AS item, root * {{ layout.blocks }} + block AS cell, {{ each_word(layout.words) }}
    FROM (SELECT CAST({{ root_of("atom") }} AS BIGINT) AS root, * FROM {{ work("covers") }}) AS rooted
    WHERE root % {{ batches }} = {{ batch }}
),
shared_bits AS (
    SELECT
        CAST(rarer.root AS INTEGER) AS i1, rarer.item AS i2, commoner.item AS i3,
        {{ shared("rarer", "commoner", layout.words) }} AS count
    FROM cover AS rarer
    JOIN cover AS commoner ON commoner.cell = rarer.cell AND commoner.item < rarer.item
    OFFSET 0  -- keeps the filter below from computing the count a second time
)
SELECT i1, i2, i3, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
WHERE count > 0
GROUP BY i1, i2, i3
HAVING sum(shared_bits.count) >= {{ min_count }}
