{% from "mining/_shared.sql" import numbered %}
{% set block_bits = layout.words * 63 %}
{# Of a bit's number: its block, and the words of that block with this one bit set. A 64th bit would overflow. #}
{% macro spread(bit) %}
        CAST({{ bit }} // {{ block_bits }} AS INTEGER) AS block,
        CAST({{ bit }} % {{ block_bits }} AS INTEGER) // 63 AS word,
        CAST(1 AS BIGINT) << (CAST({{ bit }} AS INTEGER) % 63) AS mask,
{% for w in range(layout.words) %}
        CASE WHEN word = {{ w }} THEN mask ELSE 0 END AS w{{ w }},
{% endfor %}
{% endmacro %}
{% if layout.projected %}
-- A row is a block of a pair's bitmap, which has a bit for each basket that holds the pair's rarer item, its root.
{% else %}
-- A row is a block of an item's bitmap, which has a bit for each basket.
{% endif %}
{% if part == 0 %}
CREATE OR REPLACE TEMP TABLE {{ work("covers") }} AS
{% else %}
INSERT INTO {{ work("covers") }}
{% endif %}
WITH basket AS {{ numbered(baskets, span, shortest) }},
{% if layout.projected %}
root_baskets AS (
    SELECT root, list(number) AS numbers
    FROM (SELECT number, unnest(items[{{ shortest }}:]) AS root FROM basket)
    WHERE root IN (SELECT root FROM {{ work("atoms") }})
    GROUP BY root
),
renumbered AS (
    SELECT
{{ spread("bit" | sql) }}
        root, CAST(root AS BIGINT) * (root - 1) // 2 AS first_atom, number
    FROM (SELECT root, unnest(numbers) AS number, unnest(range(len(numbers))) AS bit FROM root_baskets)
),
bits AS (
    SELECT first_atom + item AS atom, * EXCLUDE (first_atom)
    FROM (
        SELECT renumbered.*, unnest(items[:list_position(items, root) - 1]) AS item
        FROM renumbered
        JOIN basket USING (number)
    )
)
{% else %}
bits AS (
    SELECT CAST(unnest(items) AS BIGINT) AS atom, * EXCLUDE (items)
    FROM (
        SELECT
{{ spread("number" | sql) }}
            items
        FROM basket
    )
)
{% endif %}
SELECT
    {{ part * layout.blocks_per_part }} + block AS block,
    atom,
    {%+ for w in range(layout.words) %}bit_or(w{{ w }}) AS w{{ w }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM bits
JOIN (SELECT atom FROM {{ work("atoms") }}) USING (atom)
GROUP BY bits.block, atom
