{% from "mining/_shared.sql" import numbered, placed %}
{% if layout.projected %}
-- A row is a block of a pair's bitmap, which has a bit for each basket that holds the pair's rarer item.
{% else %}
-- A row is a block of an item's bitmap, which has a bit for each basket.
{% endif %}
{% if part == 0 %}
CREATE OR REPLACE TEMP TABLE {{ work("covers") }} AS
{% else %}
INSERT INTO {{ work("covers") }}
{% endif %}
WITH basket AS {{ numbered(baskets, span) }},
{% if layout.projected %}
renumbered AS (
    SELECT item AS root, items[:position - 1] AS partners, row_number() OVER (PARTITION BY item) - 1 AS bit
    FROM {{ placed("basket") }}
    WHERE position > 2 AND item IN (SELECT root FROM {{ work("atoms") }})
),
bits AS (
    SELECT atom, bit
    FROM (SELECT CAST(root AS BIGINT) * {{ item_ids }} + unnest(partners) AS atom, bit FROM renumbered)
    WHERE atom IN (SELECT CAST(root AS BIGINT) * {{ item_ids }} + item FROM {{ work("atoms") }})
),
{% else %}
bits AS (
    SELECT CAST(item AS BIGINT) AS atom, bit
    FROM (SELECT unnest(items) AS item, number - {{ span.start }} AS bit FROM basket WHERE len(items) >= {{ shortest }})
    WHERE item IN (SELECT item FROM {{ work("atoms") }})
),
{% endif %}
-- 63 bits a word, as a shift into the sign bit overflows.
words AS (
    SELECT atom, CAST(bit // 63 AS INTEGER) AS word, bit_or(CAST(1 AS BIGINT) << (bit % 63)) AS bits
    FROM bits
    GROUP BY ALL
)
SELECT
    {{ part * layout.blocks_per_part }} + word // {{ layout.words }} AS block,
    atom,
{% for w in range(layout.words) %}
    coalesce(bit_or(bits) FILTER (slot = {{ w }}), 0) AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
FROM (SELECT *, word % {{ layout.words }} AS slot FROM words)
GROUP BY 1, 2
