-- A row is a customer of an even, repeatable sample, which also has a few of even the smallest segment.
WITH member AS (
    SELECT id, segment, map_x, map_y, row_number() OVER (PARTITION BY segment ORDER BY md5(id)) AS place,
        count(*) OVER (PARTITION BY segment) AS size
    FROM {{ results.table("segments_history") }}
    WHERE run_id = {{ run.run_id }}
)
SELECT {% if with_ids %}id, {% endif %}segment, {{ d.round("map_x", 3) }} AS x, {{ d.round("map_y", 3) }} AS y
FROM (SELECT * FROM member ORDER BY place > 10, {{ d.ratio("place", "size") }}, segment LIMIT {{ most }}) AS sampled
ORDER BY segment, x, y
