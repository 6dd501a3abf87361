{% from "judging/_sets.sql" import first_place %}
{% from "mining/_shared.sql" import each_word, one_bit, word_and_mask %}
-- A row is a block of an item's bitmap, unless it is empty. `place` is the item and the block in one key.
CREATE OR REPLACE TEMP TABLE {{ work("bitmaps") }} AS
WITH placed AS {{ d.materialized }} (
    SELECT items, cell, block, in_block, {{ word_and_mask("in_block") }}
    FROM {{ baskets }} AS basket
    JOIN {{ work("places") }} AS place ON place.basket = basket.rowid
{% if span %}
    WHERE basket.rowid >= {{ span.start }} AND basket.rowid < {{ span.stop }}
{% endif %}
),
entry AS (
    SELECT {{ d.unnest }}(items) AS item, cell, block, {{ each_word(words) }}
    FROM (SELECT items, cell, block, {{ one_bit("in_block", words) }} FROM placed) AS spread
)
SELECT {{ first_place("item") }} + block AS place, block, min(cell) AS cell, {{ each_word(words, "bit_or") }}
FROM entry
JOIN (SELECT DISTINCT {{ d.unnest }}(items) AS item FROM {{ work("sets") }}) AS wanted USING (item)
GROUP BY block, item
