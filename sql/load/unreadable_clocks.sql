-- The one row counts the spellings of a column that are no time of day.
{% import "load/_cells.sql" as cell with context %}
SELECT count(*) FROM {{ cell.values_of(position) }} WHERE {{ cell.moment("value" | sql, formats, none) }} IS NULL
