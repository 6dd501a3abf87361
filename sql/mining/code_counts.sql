-- The one row counts the codes, and names one that cannot be stored or that means two things.
SELECT
    count(*) AS codes,
    min(code) FILTER (WHERE {{ d.strpos }}(code, chr(31)) > 0) AS with_separator,
    min(code) FILTER (WHERE meanings > 1) AS clash
FROM (SELECT code, count(*) AS meanings FROM {{ work("codes") }} GROUP BY code) AS counted
