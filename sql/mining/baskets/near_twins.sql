{% from "lines/_fold.sql" import folded %}
-- A row is a group of codes that differ only in letter case or outer spaces; the most bought come first.
WITH twins AS (
    SELECT {{ d.sorted_list("code") }} AS codes, sum(count) AS bought
    FROM {{ items }}
    WHERE kind = 'product' AND {{ folded("code" | sql) }} IN (
        SELECT {{ folded("code" | sql) }} FROM {{ items }} WHERE code <> {{ folded("code" | sql) }}
    )
    GROUP BY {{ folded("code" | sql) }}
    HAVING count(*) > 1
)
SELECT codes, (SELECT count(*) FROM twins) AS groups
FROM twins
ORDER BY bought DESC, codes
LIMIT {{ most }}
