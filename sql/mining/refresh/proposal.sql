-- The one row tells how far a proposal from {{ start }} must rise, going by the known itemsets alone.
SELECT
    (SELECT count(*) FROM {{ work("known", 2) }} WHERE count >= {{ start }}) AS pairs,
    least((SELECT max(count) FROM {{ work("known", 2) }}), coalesce((
        SELECT count + 1
        FROM (
{% for size in sizes %}
            SELECT count FROM {{ work("known", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
        )
        ORDER BY count DESC
        LIMIT 1 OFFSET {{ most }}
    ), 0)) AS min_count
