-- The one row is an incoming value that the table's column would change, or NULL.
{% set value = name | id %}
{% set type = stored.type | sql %}
SELECT min(CAST({{ value }} AS TEXT))
FROM {{ incoming }}
{% if own == "VARCHAR" and stored.family in ("integer", "decimal", "float") %}
WHERE regexp_replace(CAST(TRY_CAST({{ value }} AS {{ type }}) AS TEXT), '\.0+$', '') IS DISTINCT FROM {{ value }}
{% elif own == "VARCHAR" %}
WHERE TRY_CAST({{ value }} AS {{ type }}) IS NULL
{% elif type == "FLOAT" %}
WHERE TRY_CAST(CAST(TRY_CAST({{ value }} AS FLOAT) AS TEXT) AS {{ own }}) IS DISTINCT FROM {{ value }}
{% else %}
WHERE TRY_CAST(TRY_CAST({{ value }} AS {{ type }}) AS {{ own }}) IS DISTINCT FROM {{ value }}
{% endif %}
