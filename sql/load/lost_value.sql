-- The one row is an incoming value that the table's column would change, or NULL.
SELECT min(CAST({{ name | id }} AS TEXT))
FROM {{ work("incoming") }}
{% if own == "VARCHAR" %}
WHERE TRY_CAST({{ name | id }} AS {{ stored }}) IS NULL
{% elif stored == "FLOAT" %}
WHERE TRY_CAST(CAST(TRY_CAST({{ name | id }} AS FLOAT) AS TEXT) AS {{ own }}) IS DISTINCT FROM {{ name | id }}
{% else %}
WHERE TRY_CAST(TRY_CAST({{ name | id }} AS {{ stored }}) AS {{ own }}) IS DISTINCT FROM {{ name | id }}
{% endif %}
