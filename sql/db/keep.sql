-- The rows of a query, kept in a work table.
CREATE OR REPLACE TEMP TABLE {{ table }} AS
{{ rows }}
