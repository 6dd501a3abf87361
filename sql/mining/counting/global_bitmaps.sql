{% from "db/rows.sql" import in_share %}
{% from "mining/counting/_bitmaps.sql" import bit_position, each_word, one_bit, word_and_mask %}
{% set stratum = ("stratum, " if positions else "") | sql %}
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS {% if (span or positions) and not share %}{{ d.materialized }} {% endif %}(
    SELECT items, {% if positions %}stratum, block, bit_offset{% else %}{{ bit_position("rowid", words) }}{% endif +%}
    FROM {{ baskets }} AS basket
{% if positions %}
    JOIN {{ positions }} AS position ON position.basket = basket.rowid
{% endif %}
    WHERE {{ d.len }}(items) >= {{ shortest }}{% if span %} AND basket.rowid >= {{ span.start }} AND basket.rowid < {{ span.stop }}{% endif %}{{ in_share(share, "block" if positions else "rowid %s %d" % (d.div, words * 63)) }}
),
basket_bit AS (
    SELECT items, {{ stratum }}block, {{ one_bit(words) }}
    FROM (SELECT *, {{ word_and_mask() }} FROM basket) AS masked
),
item_bit AS (
    SELECT CAST(item AS BIGINT) AS bitmap_id, {{ stratum }}block, {{ each_word(words) }}
    FROM (SELECT {{ d.unnest }}(items) AS item, {{ stratum }}block, {{ each_word(words) }} FROM basket_bit) AS entry
)
SELECT block, bitmap_id, {% if positions %}min(stratum) AS stratum, {% endif %}{{ each_word(words, "bit_or") }}
FROM item_bit
JOIN {{ wanted }} AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id
