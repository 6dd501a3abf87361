{% from "db/rows.sql" import in_share %}
{% from "mining/counting/_bitmaps.sql" import bit_position, each_word, one_bit, word_and_mask %}
-- A row is a block of a pair's bitmap, which has a bit for each basket that holds the pair's rarer item, its root.
-- Each part of the baskets has blocks of its own.
{% if span %}
WITH basket AS {{ d.materialized }} (
    SELECT CAST(rowid - {{ span.start }} AS INTEGER) AS number, items
    FROM {{ baskets }}
    WHERE rowid >= {{ span.start }} AND rowid < {{ span.stop }} AND {{ d.len }}(items) >= {{ shortest }}
),
{% else %}
WITH basket AS {% if share %}{{ d.inlined }} {% endif %}(
    SELECT rowid AS number, items FROM {{ baskets }} WHERE {{ d.len }}(items) >= {{ shortest }}
),
{% endif %}
root_baskets AS (
    SELECT
        root, {{ d.list }}(number) AS numbers,
        {% if span %}{{ span.start }}{% else %}min(number) {{ d.div }} {{ layout.baskets_per_part }} * {{ layout.baskets_per_part }}{% endif %} AS first_bit
    FROM (SELECT number, {{ d.unnest }}({{ d.tail("items", shortest) }}) AS root FROM basket) AS entry
    JOIN (SELECT DISTINCT root FROM {{ wanted }}) AS wanted USING (root)
    WHERE TRUE{{ in_share(share, "root") }}
    GROUP BY root{% if not span %}, number {{ d.div }} {{ layout.baskets_per_part }}{% endif +%}
),
renumbered AS (
    SELECT root, number, {{ bit_position("(first_bit + earlier)", layout.words) }}
    FROM (SELECT root, first_bit, {{ d.enumerate("numbers", "number", "earlier") }} FROM root_baskets) AS entry
),
root_bit AS (
    SELECT root, CAST(root AS BIGINT) * (root - 1) {{ d.div }} 2 AS first_id, number, block, {{ one_bit(layout.words) }}
    FROM (SELECT *, {{ word_and_mask() }} FROM renumbered) AS masked
),
pair_bit AS (
    SELECT first_id + item AS bitmap_id, block, {{ each_word(layout.words) }}
    FROM (
        SELECT root_bit.*, {{ d.unnest }}({{ d.head("items", "array_position(items, root) - 1") }}) AS item
        FROM root_bit
        JOIN basket USING (number)
    ) AS entry
)
SELECT block, bitmap_id, {{ each_word(layout.words, "bit_or") }}
FROM pair_bit
JOIN (SELECT bitmap_id FROM {{ wanted }}) AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id
