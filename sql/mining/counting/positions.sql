{% from "mining/counting/_bitmaps.sql" import bit_position %}
-- A row is a basket with its bit in the bitmaps. No block spans two strata.
-- Baskets are numbered within chunks, so that no window holds them all.
WITH basket AS (
    SELECT rowid AS basket, rowid {{ d.div }} {{ 2 ** 20 }} AS chunk, {{ strata.expression }} AS stratum
    FROM {{ baskets }}
{% if span %}
    WHERE rowid >= {{ span.start }} AND rowid < {{ span.stop }}
{% endif %}
),
start AS (
    SELECT stratum, chunk, CAST(sum(blocks) OVER (ORDER BY stratum, chunk) - blocks AS BIGINT) * {{ 63 * words }} AS first_bit
    FROM (SELECT stratum, chunk, count(*) {{ d.div }} {{ 63 * words }} + 1 AS blocks FROM basket GROUP BY stratum, chunk) AS counted
)
SELECT basket, stratum, {{ bit_position("(first_bit + earlier)", words) }}
FROM (SELECT *, row_number() OVER (PARTITION BY stratum, chunk ORDER BY basket) - 1 AS earlier FROM basket) AS numbered
JOIN start USING (stratum, chunk)
