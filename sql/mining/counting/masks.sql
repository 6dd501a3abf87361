{% from "mining/counting/_masks.sql" import each_word, family, gathered %}
-- A row is a set of partners, as a mask, with the number of a root's baskets that hold just those.
WITH basket AS MATERIALIZED (
    SELECT
        rowid AS basket, items,
        list_bit_or(list_transform(items, lambda id: CASE WHEN id < 63 THEN CAST(1 AS BIGINT) << id ELSE 0 END)) AS head
    FROM {{ baskets }}
    WHERE len(items) >= {{ shortest }} AND rowid >= {{ span.start }} AND rowid < {{ span.stop }}
),
roots AS MATERIALIZED (
    SELECT root, {{ gathered(0, 1) }}, max(word) AS last_word FROM {{ partners }} GROUP BY root
),
{% if words > 1 %}
tail_entry AS (
    SELECT basket, head, tail, unnest(tail[2:]) AS root
    FROM (SELECT basket, head, items[bit_count(head) + 1:] AS tail FROM basket)
),
tail_pair AS (
    SELECT basket, root, head, roots.m0 AS wanted_head, unnest(tail[:array_position(tail, root) - 1]) AS partner
    FROM tail_entry
    JOIN (SELECT * FROM roots WHERE last_word > 0) AS roots USING (root)
),
with_tail AS (
    SELECT root, min(head & wanted_head) AS m0, {{ gathered(1, words) }}
    FROM tail_pair
    JOIN (SELECT * FROM {{ partners }} WHERE word > 0) USING (root, partner)
    GROUP BY basket, root
    HAVING bit_count(min(head & wanted_head)) + count(*) >= {{ shortest - 1 }}
),
{% endif %}
by_head AS (
    SELECT root, head & roots.m0 AS m0
    FROM (SELECT head, unnest(items[{{ shortest }}:]) AS root FROM basket WHERE bit_count(head) >= {{ shortest - 1 }})
    JOIN roots USING (root)
)
SELECT {{ family("root", 0) }} AS family, m0, {% for w in range(1, words) %}CAST(0 AS BIGINT) AS m{{ w }}, {% endfor %}CAST(count(*) AS DOUBLE) AS weight
FROM by_head
WHERE bit_count(m0) >= {{ shortest - 1 }}
GROUP BY root, m0
{% if words > 1 %}
UNION ALL
SELECT {{ family("root", 1) }}, {{ each_word(words, "with_tail") }}, CAST(count(*) AS DOUBLE)
FROM with_tail
GROUP BY root, {{ each_word(words, "with_tail") }}
{% endif %}
