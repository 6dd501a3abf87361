-- A row is one of the commonest codes in the carts that the run does not know.
SELECT code, count(*) OVER () AS codes, (SELECT count(item) > 0 FROM {{ cart_lines }}) AS any_known
FROM (SELECT code, count(*) AS carts FROM {{ cart_lines }} WHERE code IS NOT NULL AND item IS NULL GROUP BY code) AS counted
ORDER BY carts DESC, code
LIMIT {{ most }}
