{% from "judging/_sets.sql" import stratum %}
-- A row is a basket with its bit in the bitmaps. A cell is a stratum of basket sizes{% if grouped %} within a group{% endif %}; no block spans two.
CREATE OR REPLACE TEMP TABLE {{ work("places") }} AS
WITH sized AS (
    SELECT rowid AS basket, products AS size{% if grouped %}, group_id{% endif %} FROM {{ baskets }}
),
numbered AS (
    SELECT basket, size, cell, row_number() OVER (ORDER BY cell) AS number, dense_rank() OVER (ORDER BY cell) AS gaps
    FROM (SELECT *, {% if grouped %}group_id * {{ strata }} + {% endif %}{{ stratum("size") }} AS cell FROM sized)
)
SELECT
    basket, size, CAST(cell AS INTEGER) AS cell,
    CAST(number // {{ 63 * words }} + gaps AS INTEGER) AS block,
    CAST(number // 63 % {{ words }} AS INTEGER) AS word,
    CAST(1 AS BIGINT) << (number % 63) AS bit
FROM numbered
