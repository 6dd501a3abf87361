-- The one row sums up the candidates that need counting: the statistics that choose between kinds of bitmaps.
WITH roots AS (
{% if not candidates %}
    SELECT i1, count(*) * (count(*) - 1) {{ d.div }} 2 AS candidates, count(*) AS parents
    FROM {{ frequent.table(2) }}
    GROUP BY i1
{% else %}
    SELECT i1, count(*) AS candidates, {{ d.about_distinct("s%d" % size) }} AS parents
    FROM {{ candidates }}
    WHERE needs_count
    GROUP BY i1
{% endif %}
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(roots.candidates * count), 0) AS candidate_baskets,
    coalesce(sum(count), 0) AS root_lines,
    coalesce(sum(partners), 0) AS root_partners,
    (SELECT coalesce(sum(count), 0) FROM {{ frequent.table(2) }} WHERE i1 IN (SELECT i1 FROM roots)) AS root_pairs
FROM roots
JOIN {{ frequent.table(1) }} USING (i1)
