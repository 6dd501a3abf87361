-- Adds a batch of records to those of a file.
INSERT INTO {{ table }} SELECT * FROM {{ source }}
