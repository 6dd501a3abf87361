-- A row is a frequent pair.
{% if first %}
CREATE OR REPLACE TEMP TABLE {{ work("pairs") }} AS
{% else %}
INSERT INTO {{ work("pairs") }}
{% endif %}
{% if with_bitmaps %}
SELECT i1, i2, pair.count + coalesce(in_long.count, 0) AS count
FROM {{ work("pair_candidates") }} AS pair
LEFT JOIN {{ work("counts") }} AS in_long ON in_long.candidate = pair.rowid
WHERE pair.count + coalesce(in_long.count, 0) >= {{ min_count }}
{% else %}
SELECT i1, i2, count FROM {{ work("pair_candidates") }}
{% endif %}
