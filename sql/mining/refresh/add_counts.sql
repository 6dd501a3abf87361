-- A row is a known itemset, after its count in the {% if sign > 0 %}added{% else %}removed{% endif %} baskets.
CREATE OR REPLACE TEMP TABLE {{ work("known", size) }} AS
SELECT known.* REPLACE (known.count + {{ sign }} * coalesce(counts.count, 0) AS count)
FROM {{ work("known", size) }} AS known
LEFT JOIN {{ work("counts") }} AS counts ON counts.candidate = known.rowid
