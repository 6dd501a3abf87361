-- A row is a record of the files, typed, waiting to be compared with what is there.
SELECT * FROM {{ typed }}
