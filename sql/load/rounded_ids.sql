-- The one row lists ids of a column that are written like 5.01235E+12.
SELECT min(value, 1000)
FROM {{ spellings }}
WHERE position = {{ position }} AND regexp_full_match(value, '\d([.,]\d+)?[eE]\+[1-9]\d')
