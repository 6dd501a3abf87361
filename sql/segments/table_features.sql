-- A row is a row of the user's feature table. The order by id keeps results from depending on the table's own.
{% import "lines/_columns.sql" as read %}
SELECT
{% for column, numeric in features %}
{% if numeric %}
    CAST({{ read.raw(column, "line") }} AS {{ d.double }}) AS feature_{{ loop.index0 }},
{% else %}
    {{ read.id(column) }} AS feature_{{ loop.index0 }},
{% endif %}
{% endfor %}
{% if truth %}
    {{ read.id(truth) }} AS truth,
{% endif %}
    {{ read.id(key) }} AS id
FROM {{ relation }} AS line
ORDER BY {{ features | length + (2 if truth else 1) }} NULLS LAST
