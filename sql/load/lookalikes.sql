-- A row lists items that differ only in a final period, typographic punctuation or the width of characters.
SELECT list(DISTINCT value ORDER BY value) AS spellings
FROM {{ spellings }}
WHERE position = {{ position }} AND value IS NOT NULL
GROUP BY rtrim(CASE WHEN strlen(value) = length(value) THEN value ELSE translate(value, {{ typographic }}, {{ plain }}) END, '.')
HAVING min(value) <> max(value)
ORDER BY spellings
LIMIT 1
