{% macro kept(codes, earlier) %}
-- A row is a code, with the id that it had in an earlier reading. New codes follow all of those.
SELECT
    CASE WHEN today.id IS NOT NULL THEN CAST(coalesce(
        earlier.id,
        (SELECT coalesce(max(id), -1) FROM {{ earlier }}) + row_number() OVER (PARTITION BY earlier.id IS NULL ORDER BY today.id NULLS LAST)
    ) AS INTEGER) END AS id,
    today.* EXCLUDE (id)
FROM {{ codes }} AS today
LEFT JOIN {{ earlier }} AS earlier ON earlier.code = today.code AND earlier.kind = today.kind
{% endmacro %}

{% macro next_free(codes, earlier) %}
-- The one row has a number above all ids, old and new.
SELECT coalesce(max(id), 0) + 1 FROM (SELECT id FROM {{ codes }} UNION ALL SELECT id FROM {{ earlier }})
{% endmacro %}
