{% from "judging/_sets.sql" import stratum %}
{% set block_bits = 63 * words %}
-- A row is a basket with its bit in the bitmaps. A cell is a stratum of basket sizes{% if grouped %} within a group{% endif %}; no block spans two.
-- Baskets are numbered within chunks, so that no window holds them all.
CREATE OR REPLACE TEMP TABLE {{ work("places") }} AS
WITH sized AS (
    SELECT
        rowid AS basket, rowid {{ d.div }} {{ 2 ** 20 }} AS chunk, products AS size,
        CAST({% if grouped %}group_id * {{ strata }} + {% endif %}{{ stratum("products") }} AS INTEGER) AS cell
    FROM {{ baskets }}
{% if span %}
    WHERE rowid >= {{ span.start }} AND rowid < {{ span.stop }}
{% endif %}
),
starts AS (
    SELECT cell, chunk, CAST(sum(blocks) OVER (ORDER BY cell, chunk) - blocks AS INTEGER) AS first_block
    FROM (SELECT cell, chunk, count(*) {{ d.div }} {{ block_bits }} + 1 AS blocks FROM sized GROUP BY cell, chunk) AS counted
)
SELECT
    basket, size, cell,
    CAST(first_block + number {{ d.div }} {{ block_bits }} AS INTEGER) AS block,
    CAST(number % {{ block_bits }} AS INTEGER) AS in_block
FROM (SELECT *, row_number() OVER (PARTITION BY cell, chunk ORDER BY basket) - 1 AS number FROM sized) AS numbered
JOIN starts USING (cell, chunk)
