{% import "lines/_columns.sql" as read %}
-- The one row counts the lines, those on which a date is set, and those of them that are below zero.
SELECT
    count(*) AS line_count,
    count(CASE WHEN is_set THEN 1 END) AS dated,
    count(CASE WHEN is_set AND signed < 0 THEN 1 END) AS negative
FROM (
    SELECT {{ d.matches(read.text(column), "'[1-9]'") }} AS is_set, {{ read.double(signed) if signed else 0 }} AS signed
    FROM {{ relation }} AS line
) AS line
