{% from "judging/_sets.sql" import covered %}
-- A row counts the baskets of one cell that hold an itemset. The empty set, with key 0, also gives their mean size.
CREATE OR REPLACE TEMP TABLE {{ work("profiles") }} AS
WITH {{ covered(work("sets"), longest) }}
SELECT key, cell, CAST(sum(bit_count(bits)) AS DOUBLE) AS count, CAST(NULL AS DOUBLE) AS size
FROM covered
GROUP BY key, cell
UNION ALL
SELECT 0, cell, count(*), avg(size)
FROM {{ work("places") }}
GROUP BY cell
