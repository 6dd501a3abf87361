-- A row is a block of an item's bitmap, unless it is empty. `place` is the item and the block in one key.
CREATE OR REPLACE TEMP TABLE {{ work("bitmaps") }} AS
WITH placed AS MATERIALIZED (
    SELECT items, cell, block, word, bit
    FROM {{ baskets }} AS basket
    JOIN {{ work("places") }} AS place ON place.basket = basket.rowid
),
entry AS (
    SELECT unnest(items) AS item, * EXCLUDE (items)
    FROM (
        SELECT items, cell, block{% for w in range(words) %}, CASE WHEN word = {{ w }} THEN bit ELSE 0 END AS w{{ w }}{% endfor +%}
        FROM placed
    )
)
SELECT
    (CAST(item AS BIGINT) << 32) + block AS place, block, min(cell) AS cell,
    {%+ for w in range(words) %}bit_or(w{{ w }}) AS w{{ w }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM entry
JOIN (SELECT DISTINCT unnest(items) AS item FROM {{ work("sets") }}) AS wanted USING (item)
GROUP BY block, item
