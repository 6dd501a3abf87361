-- A row is an item that --lhs or --exclude stands for.
SELECT DISTINCT flag, id FROM {{ work("named") }} ORDER BY flag, id
