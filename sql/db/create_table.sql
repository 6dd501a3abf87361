-- The rows of a query, in a table that stays.
CREATE TABLE {{ table }} AS
{{ rows }}
