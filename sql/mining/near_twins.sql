{% from "sources/_fold.sql" import folded %}
-- A row is a group of codes that differ only in letter case or outer spaces; the most bought come first.
SELECT {{ d.sorted_list("code") }} AS codes, count(*) OVER () AS groups
FROM {{ work("items") }}
WHERE kind = 'product' AND {{ folded("code" | sql) }} IN (
    SELECT {{ folded("code" | sql) }} FROM {{ work("items") }} WHERE code <> {{ folded("code" | sql) }}
)
GROUP BY {{ folded("code" | sql) }}
HAVING count(*) > 1
ORDER BY sum(count) DESC, codes
LIMIT {{ most }}
