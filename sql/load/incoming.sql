-- A row is a record of the files, typed, waiting to be compared with what is there.
CREATE OR REPLACE TEMP TABLE {{ work("incoming") }} AS
SELECT * FROM {{ typed }}
