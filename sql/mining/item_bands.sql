-- A row is a band of frequent items with neighbouring ids: the statistics that plan pair counting.
SELECT max(i1) + 1 AS stop, count(*) AS items, sum(count) AS count, sum(partners) AS partners
FROM {{ work("level", 1) }}
GROUP BY i1 {{ d.div }} {{ width }}
ORDER BY stop
