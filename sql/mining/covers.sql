{% from "mining/_shared.sql" import each_word, one_bit, word_and_mask %}
{% set block_bits = layout.words * 63 %}
{# Of a bit's number: its block, and its place in that block. #}
{% macro placed(number) -%}
CAST({{ number | sql }} {{ d.div }} {{ block_bits }} AS INTEGER) AS block, CAST({{ number | sql }} % {{ block_bits }} AS INTEGER) AS place
{%- endmacro %}
{% if layout.projected %}
-- A row is a block of a pair's bitmap, which has a bit for each basket that holds the pair's rarer item, its root.
{% else %}
-- A row is a block of an item's bitmap, which has a bit for each basket.
{% endif %}
{% if not part %}
CREATE OR REPLACE TEMP TABLE {{ work("covers") }} AS
{% else %}
INSERT INTO {{ work("covers") }}
{% endif %}
{% if part is none %}
WITH basket AS (
    SELECT rowid AS number, items FROM {{ baskets }} WHERE {{ d.len }}(items) >= {{ shortest }}
),
{% else %}
{% set start = part * layout.baskets_per_part %}
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS {{ d.materialized }} (
    SELECT CAST(rowid - {{ start }} AS INTEGER) AS number, items
    FROM {{ baskets }}
    WHERE rowid >= {{ start }} AND rowid < {{ start + layout.baskets_per_part }} AND {{ d.len }}(items) >= {{ shortest }}
),
{% endif %}
{% if layout.projected %}
root_baskets AS (
    SELECT root, {{ d.list }}(number) AS numbers
{%- if part is none %}, min(number) {{ d.div }} {{ layout.baskets_per_part }} * {{ layout.baskets_per_part }} AS start{% endif +%}
    FROM (SELECT number, {{ d.unnest }}({{ d.tail("items", shortest) }}) AS root FROM basket) AS entry
    WHERE root IN (SELECT root FROM {{ work("atoms") }})
    GROUP BY root{% if part is none %}, number {{ d.div }} {{ layout.baskets_per_part }}{% endif +%}
),
renumbered AS (
    SELECT root, CAST(root AS BIGINT) * (root - 1) {{ d.div }} 2 AS first_atom, number, block, {{ one_bit("place", layout.words) }}
    FROM (
        SELECT *, {{ word_and_mask("place") }}
        FROM (
            SELECT root, number, {{ placed("(start + earlier)" if part is none else "earlier") }}
            FROM (SELECT root, {% if part is none %}start, {% endif %}{{ d.enumerate("numbers", "number", "earlier") }} FROM root_baskets) AS entry
        ) AS placed
    ) AS masked
),
bits AS (
    SELECT first_atom + item AS atom, block, {{ each_word(layout.words) }}
    FROM (
        SELECT renumbered.*, {{ d.unnest }}({{ d.head("items", "array_position(items, root) - 1") }}) AS item
        FROM renumbered
        JOIN basket USING (number)
    ) AS entry
)
{% else %}
bits AS (
    SELECT CAST(item AS BIGINT) AS atom, block, {{ each_word(layout.words) }}
    FROM (
        SELECT {{ d.unnest }}(items) AS item, block, {{ each_word(layout.words) }}
        FROM (
            SELECT items, block, {{ one_bit("place", layout.words) }}
            FROM (SELECT *, {{ word_and_mask("place") }} FROM (SELECT items, {{ placed("number") }} FROM basket) AS placed) AS masked
        ) AS spread
    ) AS entry
)
{% endif %}
SELECT {{ (part or 0) * layout.blocks_per_part }} + block AS block, atom, {{ each_word(layout.words, "bit_or") }}
FROM bits
JOIN (SELECT atom FROM {{ work("atoms") }}) AS wanted USING (atom)
GROUP BY bits.block, atom
