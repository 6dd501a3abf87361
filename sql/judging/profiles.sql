{% from "judging/_sets.sql" import covered %}
-- A row counts the baskets of one cell that hold an itemset, and gives the cell's mean basket size.
-- The empty set has the key 0.
CREATE OR REPLACE TEMP TABLE {{ work("profiles") }} AS
WITH cell AS {{ d.materialized }} (
    SELECT cell, sum(baskets) AS count, sum(products) / sum(baskets) AS size
    FROM (
        SELECT cell, CAST(count(*) AS {{ d.double }}) AS baskets, CAST(sum(size) AS {{ d.double }}) AS products FROM {{ work("places") }} GROUP BY cell
{% if adds %}
        UNION ALL
        SELECT cell, count, round(count * size) FROM {{ work("profiles") }} WHERE key = 0
{% endif %}
    ) AS part
    GROUP BY cell
),
blocks AS (
{% for shortest, longest in spans %}
    SELECT key, cell, {% for w in d.bitmap_row(words).columns %}{{ d.count_bits("w%d" % w) }}{% if not loop.last %} + {% endif %}{% endfor %} AS count
    FROM {{ covered(shortest, longest, words, lanes if longest > 1 else 1) }} AS covered
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
{% if adds %}
    UNION ALL
    SELECT key, cell, count FROM {{ work("profiles") }} WHERE key <> 0
{% endif %}
)
SELECT key, cell, counted.count, size
FROM (SELECT key, cell, CAST(sum(count) AS {{ d.double }}) AS count FROM blocks GROUP BY key, cell HAVING sum(blocks.count) > 0) AS counted
JOIN cell USING (cell)
UNION ALL
SELECT 0, cell, count, size FROM cell
