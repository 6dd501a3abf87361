-- A row is one of the commonest codes in the carts that the run does not know.
SELECT code, count(*) OVER () AS codes, EXISTS (SELECT 1 FROM {{ work("cart_lines") }} WHERE item IS NOT NULL) AS any_known
FROM {{ work("cart_lines") }}
WHERE code IS NOT NULL AND item IS NULL
GROUP BY code
ORDER BY count(*) DESC, code
LIMIT {{ most }}
