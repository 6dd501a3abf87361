-- No row: only the columns are asked for.
SELECT * FROM {{ relation }} AS described LIMIT 0
