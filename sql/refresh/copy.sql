-- Copies rows into a work table.
CREATE OR REPLACE TEMP TABLE {{ table }} AS SELECT * FROM {{ rows }}
