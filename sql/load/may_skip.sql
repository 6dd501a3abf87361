-- The one row says whether the first column has a cell that a blank row, a header or a totals row would have.
SELECT count(*) > 0
FROM {{ spellings }}
WHERE position = 0 AND (value IS NULL OR lower(value) = lower({{ first_name }}) OR regexp_full_match(value, {{ total }}))
