-- A row is a kind of record, and how many the files have.
SELECT kind, count(*) AS rows FROM {{ kinds }} GROUP BY kind
