-- The one row sums up the candidates that need counting: the statistics that choose a layout.
WITH pairs AS (
    SELECT i1, count(*) AS pairs, {{ d.as_double("sum(count)") }} AS pair_counts, count(*) FILTER (WHERE i2 >= 63) AS tail_pairs
    FROM {{ frequent.table(2) }}
    GROUP BY i1
),
by_root AS (
{% if not candidates %}
    SELECT i1, pairs * (pairs - 1) {{ d.div }} 2 AS candidates, pairs AS parents, pair_counts * (pairs - 1) / 2 AS ceilings, tail_pairs > 0 AS has_tail
    FROM pairs
{% else %}
    SELECT i1, count(*) AS candidates, {{ d.about_distinct("s%d" % size) }} AS parents, {{ d.as_double("sum(ceiling)") }} AS ceilings, max(i2) >= 63 AS has_tail
    FROM {{ candidates }}
    WHERE needs_count
    GROUP BY i1
{% endif %}
),
described AS (
    SELECT
        by_root.*, count, partners, pairs, pair_counts, tail_pairs,
        least(count, pair_counts / 2) AS holders,  -- of two partners or more
        least(pair_counts / pairs / count, 0.5) AS share  -- of the root's baskets that a partner is in
    FROM by_root
    JOIN pairs USING (i1)
    JOIN {{ frequent.table(1) }} AS item USING (i1)
),
-- Masks repeat once a root has more baskets than it has likely sets of partners, which the entropy of those counts.
roots AS (
    SELECT *, least(power(2, least(pairs, 62)), holders / sqrt(1 + holders / likely)) AS masks
    FROM (
        SELECT *, exp(least(-pairs * (share * ln(share) + (1 - share) * ln(1 - share)), 50)) AS likely FROM described
    ) AS root
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(candidates * count), 0) AS candidate_baskets,
    coalesce(sum(count), 0) AS root_lines,
    coalesce(sum(partners), 0) AS root_partners,
    coalesce(sum(pair_counts), 0) AS root_pairs,
    coalesce(sum(partners) FILTER (WHERE has_tail), 0) AS tail_partners,
    coalesce(max(tail_pairs) FILTER (WHERE has_tail), 0) AS longest_tail,
    coalesce(sum(masks), 0) AS masks,
    coalesce(sum(parents * masks), 0) AS parent_masks,
    coalesce(sum(least(ceilings, candidates * masks / 2)), 0) AS candidate_masks
FROM roots
