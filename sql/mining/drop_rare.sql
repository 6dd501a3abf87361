-- A row is an itemset that reaches a raised min count.
CREATE OR REPLACE TEMP TABLE {{ work("level", size) }} AS
SELECT * FROM {{ work("level", size) }} WHERE count >= {{ min_count }}
