-- The one row is of no interest: the statement fails if any cell cannot be read.
SELECT max(hash(COLUMNS(*))) FROM {{ relation }}
