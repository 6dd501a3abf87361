{% from "mining/_itemsets.sql" import items %}
{% from "mining/counting/_bitmaps.sql" import bitmap_id, shared %}
{% from "mining/counting/_parents.sql" import block_key, by_aggregate, by_joins %}
-- A row is a candidate of size {{ size }} with its count: the bits that its parent's bitmap shares with its last item's.
WITH bitmap AS {{ d.inlined }} (
    SELECT * FROM {{ bitmaps }}{% if blocks %} WHERE block >= {{ blocks.start }} AND block < {{ blocks.stop }}{% endif +%}
),
candidate AS {{ d.inlined }} (
    SELECT rowid AS candidate, {{ parent }} AS parent, {{ items(1, size) }}, {{ bitmap_id(layout.projected, "i1", "i" ~ size) }} AS last_id
    FROM {{ candidates }}
    WHERE {{ wanted }}
),
parent AS {% if not light %}{{ d.materialized }} {% endif %}(
    SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate
),
parent_bitmap AS (
{{ by_aggregate(layout, size) if light else by_joins(layout, size, partitions) }}
),
shared_bits AS (
    SELECT candidate.candidate, {{ shared("parent_bitmap", "last", layout.words) }} AS count
    FROM parent_bitmap
    JOIN candidate USING (parent)
    JOIN (SELECT * FROM bitmap WHERE bitmap_id IN (SELECT last_id FROM candidate)) AS last
        ON {{ block_key(layout, "last.bitmap_id", "last.block") }} = {{ block_key(layout, "last_id", "parent_bitmap.block") }}
{% if earlier %}
    UNION ALL
    SELECT candidate, {{ d.as_double("count") }} FROM {{ earlier }}
{% endif %}
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
{% if least %}
HAVING sum(shared_bits.count) >= {{ least }}
{% endif %}
