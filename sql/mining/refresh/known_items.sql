-- A row is an item: the counts of all are known.
CREATE OR REPLACE TEMP TABLE {{ work("known", 1) }} AS
SELECT id AS i1 FROM {{ work("items") }}
