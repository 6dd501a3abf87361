-- A row is a frequent pair.
SELECT *
FROM (
{% if on_bitmaps %}
    SELECT i1, i2, pair.count + coalesce(on_bitmaps.count, 0) AS count
    FROM {{ candidates }} AS pair
    LEFT JOIN {{ on_bitmaps }} AS on_bitmaps ON on_bitmaps.candidate = pair.rowid
{% else %}
    SELECT i1, i2, count FROM {{ candidates }} AS pair
{% endif %}
) AS pair
WHERE count >= {{ min_count }} AND i1 IN (SELECT i1 FROM {{ items }}) AND i2 IN (SELECT i1 FROM {{ items }})
{% if baskets.codes.ancestors %}
    -- Without this pair, no larger itemset can hold an item and its own category.
    AND NOT EXISTS (
        SELECT 1 FROM {{ baskets.codes.ancestors }} WHERE greatest(item, ancestor) = pair.i1 AND least(item, ancestor) = pair.i2
    )
{% endif %}
