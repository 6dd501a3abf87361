{% from "db/rows.sql" import in_share %}
{% from "mining/counting/_bitmaps.sql" import root_of %}
-- A row is a pair that may be frequent, with its count in the short baskets. This batch: i1 from {{ batch.start }} to {{ batch.stop - 1 }}.
{% set base = batch.start * (batch.start - 1) // 2 %}
WITH short_baskets AS {% if few_baskets and not share %}{{ d.materialized }} {% endif %}(
    SELECT items
    FROM {{ baskets.table }}
    WHERE {{ d.len }}(items) > 1{% if plan.long_from %} AND {{ d.len }}(items) < {{ plan.long_from }}{% endif +%}
),
-- A pair's slot is its number in the triangle of all pairs: the sum of the numbers below i1, plus i2.
entries AS (
    SELECT
        CAST(CAST(item AS BIGINT) * (item - 1) {{ d.div }} 2 - {{ base }} AS {{ ("INTEGER" if batch.slots < 2 ** 31 else "BIGINT") | sql }}) AS first_slot,
        {{ d.head("items", "array_position(items, item) - 1") }} AS partners
    FROM (SELECT items, {{ d.unnest }}(items) AS item FROM short_baskets) AS entry
    WHERE item >= {{ [batch.start, 1] | max }} AND item < {{ batch.stop }}{{ in_share(share, "item") }}
    {{ d.clustered_by("first_slot") }}
),
occurrences AS (
    SELECT first_slot + partner AS slot FROM (SELECT first_slot, {{ d.unnest }}(partners) AS partner FROM entries) AS occurrence
),
counted AS (
{% if batch.dense %}
    -- The remainder changes nothing but tells the planner the range, so that it counts in an array.
    SELECT CAST(slot AS UINTEGER) % {{ [batch.slots, 1] | max }} AS slot, count(*) AS count
{% else %}
    SELECT slot, count(*) AS count
{% endif %}
    FROM occurrences
    GROUP BY 1
    HAVING count(*) >= {{ min_count - plan.long_baskets }}
),
short_pairs AS (
    SELECT i1, CAST(CAST(slot AS BIGINT) + {{ base }} - CAST(i1 AS BIGINT) * (i1 - 1) {{ d.div }} 2 AS INTEGER) AS i2, count
    FROM (SELECT *, CAST({{ root_of("CAST(slot AS BIGINT) + %d" % base) }} AS INTEGER) AS i1 FROM counted) AS rooted
)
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
{% endif %}
)
SELECT i1, i2, max(count) AS count FROM within_reach GROUP BY i1, i2
{% endif %}
