-- A row is a frequent pair.
{% if first %}
CREATE OR REPLACE TEMP TABLE {{ work("pairs") }} /* with rowid */ AS
{% else %}
INSERT INTO {{ work("pairs") }}
{% endif %}
SELECT *
FROM (
{% if counted == "known" %}
    SELECT i1, i2, count FROM {{ work("known", 2) }}
{% elif counted == "lists" %}
    SELECT i1, i2, count FROM {{ work("pair_candidates") }}
{% else %}
    SELECT i1, i2, pair.count + coalesce(in_long.count, 0) AS count
    FROM {{ work("pair_candidates") }} AS pair
    LEFT JOIN {{ work("counts") }} AS in_long ON in_long.candidate = pair.rowid
{% endif %}
) AS pair
WHERE count >= {{ min_count }}
    AND i1 IN (SELECT i1 FROM {{ work("level", 1) }}) AND i2 IN (SELECT i1 FROM {{ work("level", 1) }})
{% if baskets.hierarchy %}
    -- Without this pair, no larger itemset can hold an item and its own category.
    AND NOT EXISTS (
        SELECT 1 FROM {{ work("ancestors") }} WHERE greatest(item, ancestor) = pair.i1 AND least(item, ancestor) = pair.i2
    )
{% endif %}
