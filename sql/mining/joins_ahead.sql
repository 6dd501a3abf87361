-- The one row says how many candidates of size {{ size }} the join step would make, before pruning.
SELECT coalesce(sum(siblings * (siblings - 1) {{ d.div }} 2), 0)
FROM (SELECT count(*) AS siblings FROM {{ work("level", size - 1) }} GROUP BY s{{ size - 1 }}) AS family
