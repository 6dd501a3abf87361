{# Small queries on a table of itemsets to count: (key, items). #}

{% macro sizes(itemsets) %}
-- A row is a size, with its number of itemsets.
SELECT {{ d.len }}(items) AS size, count(*) AS itemsets FROM {{ itemsets }} WHERE {{ d.len }}(items) > 0 GROUP BY 1 ORDER BY 1
{% endmacro %}

{% macro wanted_bitmaps(itemsets) %}
{# A row is an item of some itemset. #}
(SELECT DISTINCT CAST(item AS BIGINT) AS bitmap_id FROM (SELECT {{ d.unnest }}(items) AS item FROM {{ itemsets }}) AS member)
{% endmacro %}

{% macro no_counts(itemsets) %}
-- No row: there is nothing to count.
SELECT key, 0 AS stratum, CAST(0 AS BIGINT) AS count FROM {{ itemsets }} WHERE FALSE
{% endmacro %}

{% macro found_in(itemsets, earlier, found) %}
-- A row is an itemset that the earlier counts {% if found %}have{% else %}lack{% endif %}.
SELECT key, items
FROM {{ itemsets }} AS itemset
WHERE {% if not found %}NOT {% endif %}EXISTS (SELECT 1 FROM {{ earlier }} AS earlier WHERE earlier.items = itemset.items)
{% endmacro %}

{% macro brought_up_to_date(itemsets, earlier, changes) %}
-- A row counts the baskets of one stratum that hold an itemset: its earlier count, plus or minus each change.
WITH part AS (
    SELECT key, stratum, count FROM {{ earlier }} AS earlier JOIN {{ itemsets }} AS itemset USING (items)
{% for sign, counts in changes %}
    UNION ALL
    SELECT key, stratum, {{ sign }} * count FROM {{ counts }}
{% endfor %}
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count FROM part GROUP BY key, stratum HAVING sum(part.count) > 0
{% endmacro %}

{% macro by_items(itemsets, counts) %}
-- A row counts the baskets of one stratum that hold an itemset, in the form that a later count can start from.
SELECT items, stratum, counts.count FROM {{ counts }} AS counts JOIN {{ itemsets }} AS itemset USING (key)
{% endmacro %}
