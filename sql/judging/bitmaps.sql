-- A row is a word of an item's bitmap, unless it is empty. `place` is the item and the word in one key.
CREATE OR REPLACE TEMP TABLE {{ work("bitmaps") }} AS
WITH placed AS MATERIALIZED (
    SELECT items, cell, word, bit
    FROM {{ baskets }} AS basket
    JOIN {{ work("places") }} AS place ON place.basket = basket.rowid
)
SELECT (CAST(item AS BIGINT) << 32) + word AS place, min(word) AS word, min(cell) AS cell, bit_or(bit) AS bits
FROM (SELECT unnest(items) AS item, cell, word, bit FROM placed) AS entry
JOIN (SELECT DISTINCT unnest(items) AS item FROM {{ work("sets") }}) AS wanted USING (item)
GROUP BY 1
