{% from "mining/_holders.sql" import holders %}
{% from "mining/counting/_bitmaps.sql" import shared_by_entries %}
-- A row counts the baskets of one stratum that hold an itemset. Counts of 0 are left out.
WITH block AS (
{% for shortest, longest in size_ranges %}
    SELECT key, {{ stratum }} AS stratum, {{ shared_by_entries(shortest, longest, words) }} AS count
    FROM {{ holders(itemsets, bitmaps, shortest, longest, "bitmap_id", "block", partitions if longest > 1 else 1) }}
    UNION ALL
{% endfor %}
    SELECT key, stratum, {{ d.as_double("count") }} FROM {{ so_far }} AS so_far
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count
FROM block
GROUP BY key, stratum
HAVING sum(block.count) > 0
