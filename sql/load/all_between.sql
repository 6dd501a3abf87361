-- The one row says whether every value of a column is a number in a range.
{% import "load/_cells.sql" as cell with context %}
SELECT bool_and(coalesce(TRY_CAST(replace(value, ',', '.') AS DOUBLE) BETWEEN {{ least }} AND {{ most }}, false))
FROM {{ cell.values_of(position) }}
