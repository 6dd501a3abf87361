{% from "db/rows.sql" import in_share %}
{% from "mining/pairs/_slots.sql" import own_slots, shared_slots %}
-- A row is a pair that may be frequent, with its count in the short baskets. This batch: i1 from {{ batch.start }} to {{ batch.stop - 1 }}.
WITH short_baskets AS {% if few_baskets and not share %}{{ d.materialized }} {% elif batch.sharing %}{{ d.inlined }} {% endif %}(
    SELECT items
    FROM {{ baskets.table }}
    WHERE {{ d.len }}(items) > 1{% if plan.long_from %} AND {{ d.len }}(items) < {{ plan.long_from }}{% endif +%}
),
{% set least = min_count - plan.long_baskets %}
{{ shared_slots(batch, least) if batch.sharing else own_slots(batch, least, share) }}
{% if not plan.long_from %}
SELECT * FROM short_pairs
{% else %}
, within_reach AS (
    SELECT i1, i2, short_pairs.count
    FROM short_pairs
    JOIN {{ in_long }} AS rarer ON rarer.item = i1
    JOIN {{ in_long }} AS commoner ON commoner.item = i2
    WHERE short_pairs.count + least(rarer.count, commoner.count) >= {{ min_count }}
{% if plan.long_baskets >= min_count %}
    UNION ALL
    -- These can be frequent without any short basket.
    SELECT rarer.item, commoner.item, 0
    FROM {{ in_long }} AS rarer
    JOIN {{ in_long }} AS commoner ON commoner.item < rarer.item
    WHERE rarer.item >= {{ batch.start }} AND rarer.item < {{ batch.stop }}{{ in_share(share, "rarer.item") }}
        AND rarer.count >= {{ min_count }} AND commoner.count >= {{ min_count }}
)
SELECT i1, i2, max(count) AS count FROM within_reach GROUP BY i1, i2
{% else %}
)
SELECT * FROM within_reach
{% endif %}
{% endif %}
