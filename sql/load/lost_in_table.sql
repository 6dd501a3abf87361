-- The one row counts the table's values that a wider type would change.
SELECT count(*) FROM {{ table }} WHERE TRY_CAST(TRY_CAST({{ name | id }} AS {{ wider }}) AS {{ own }}) IS DISTINCT FROM {{ name | id }}
