{% from "mining/_itemsets.sql" import items %}
{# A table of known itemsets has (key, items, count), for two items or more. #}

{% macro found(frequent, pairs) %}
-- A row is an itemset that a search has found. Of the pairs, those below a raised min count are there too.
SELECT row_number() OVER () AS key, items, count
FROM (
    SELECT CAST([] AS INTEGER[]) AS items, CAST(0 AS BIGINT) AS count WHERE FALSE
{% for level in frequent.levels[1:] %}
    UNION ALL
    SELECT [{{ items(1, level.size) }}], count FROM {{ pairs if level.size == 2 else level.table }}
{% endfor %}
)
{% endmacro %}

{% macro updated(known, changes) %}
-- A row is a known itemset, after its counts in the added and the removed baskets.
SELECT key, items, known.count{% for sign, _ in changes %} + {{ sign }} * coalesce(change_{{ loop.index }}.count, 0){% endfor %} AS count
FROM {{ known }} AS known
{% for _, counts in changes %}
LEFT JOIN {{ counts }} AS change_{{ loop.index }} USING (key)
{% endfor %}
{% endmacro %}

{% macro risen(found, known, baskets, least_added, needed) %}
-- A row is an itemset of the added baskets that the base lacks, and that may be frequent today.
WITH new AS (
    SELECT key, items, len(items) = 2 AS is_pair
    FROM {{ found }} AS found
    ANTI JOIN {{ known }} AS known USING (items)
    WHERE count >= CASE WHEN len(items) = 2 THEN {{ least_added.pairs }} ELSE {{ least_added.larger }} END
),
with_rare_item AS (
    SELECT key
    FROM (SELECT key, is_pair, unnest(items) AS id FROM new)
    JOIN {{ baskets.items }} USING (id)
    WHERE count < CASE WHEN is_pair THEN {{ needed.pairs }} ELSE {{ needed.larger }} END
)
SELECT key, items FROM new ANTI JOIN with_rare_item USING (key)
{% endmacro %}

{% macro with_risen(risen, counts) %}
-- A row is an itemset that the base lacked, with its count in all baskets.
SELECT -key AS key, items, count FROM {{ risen }} JOIN {{ counts }} USING (key)
{% endmacro %}

{% macro proposal(known, start, most) %}
-- The one row tells how far a proposal from {{ start }} must rise, going by the known itemsets alone.
SELECT
    count(*) FILTER (WHERE len(items) = 2 AND count >= {{ start }}) AS pairs,
    least(max(count), coalesce((SELECT count + 1 FROM {{ known }} ORDER BY count DESC LIMIT 1 OFFSET {{ most }}), 0)) AS min_count
FROM {{ known }}
{% endmacro %}
