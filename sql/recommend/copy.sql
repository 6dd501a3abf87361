-- A row is a row of the results, brought to the database of the carts.
CREATE OR REPLACE TEMP TABLE {{ table }} AS
{{ rows }}
