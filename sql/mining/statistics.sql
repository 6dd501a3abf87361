{% from "db/_encoding.sql" import is_single %}
{% from "mining/search/group_min_counts.sql" import join_min_count %}
{# The few numbers that Python sees of the baskets and of a search. #}

{% macro lines(codes) %}
-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(codes.lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(codes.lines - without_basket) FILTER (WHERE id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (WHERE NOT {{ is_single("code") }}) AS with_separator
FROM {{ codes }} AS codes
{% endmacro %}

{% macro codes(codes) %}
-- The one row counts the codes, and names one that cannot be stored or that means two things.
SELECT
    count(*) AS codes,
    min(code) FILTER (WHERE NOT {{ is_single("code") }}) AS with_separator,
    min(code) FILTER (WHERE meanings > 1) AS clash
FROM (SELECT code, count(*) AS meanings FROM {{ codes }} GROUP BY code) AS counted
{% endmacro %}

{% macro no_quantity(lines) %}
-- The one row counts the lines that lack only a quantity.
SELECT count(*) FROM {{ lines.relation }} AS line WHERE quantity IS NULL AND has_basket AND item IS NOT NULL
{% endmacro %}

{% macro basket_lengths(baskets) %}
-- A row is a basket length, longest first.
SELECT {{ d.len }}(items) AS length, count(*) AS baskets, sum(products) AS products, sum(lines) AS lines
FROM {{ baskets }}
GROUP BY length
ORDER BY length DESC
{% endmacro %}

{% macro products(baskets) %}
-- The one row counts the products in all baskets, and their pairs: no categories or attributes.
SELECT
    CAST(coalesce(sum(products), 0) AS BIGINT) AS entries,
    CAST(coalesce(sum(CAST(products AS BIGINT) * (products - 1) {{ d.div }} 2), 0) AS BIGINT) AS pairs
FROM {{ baskets }}
{% endmacro %}

{% macro item_counts(items, rank) %}
-- The one row has the counts of the commonest item and of the one at a given rank.
SELECT coalesce(max(count), 0) AS highest, coalesce(min(count), 0) AS at_rank
FROM (SELECT count FROM {{ items }} ORDER BY count DESC LIMIT {{ rank }}) AS commonest
{% endmacro %}

{% macro frequent_items(frequent) %}
-- A row counts the items that a rule of one group could hold, whichever of them the search has passed over.
{% if frequent.group_min_counts %}
SELECT count(*) AS items
FROM {{ frequent.baskets.items }} AS item
{{ join_min_count(frequent, "item.id") }}
WHERE item.count >= greatest(threshold.min_count, {{ frequent.min_count }})
GROUP BY threshold.group_id
{% else %}
SELECT count(*) AS items FROM {{ frequent.baskets.items }} WHERE count >= {{ frequent.min_count }}
{% endif %}
{% endmacro %}

{% macro item_bands(items, width) %}
-- A row is a band of frequent items with neighbouring ids: the statistics that plan pair counting.
SELECT max(i1) + 1 AS stop, count(*) AS items, sum(count) AS count, sum(partners) AS partners
FROM {{ items }}
GROUP BY i1 {{ d.div }} {{ width }}
ORDER BY stop
{% endmacro %}

{% macro joins_ahead(level, size) %}
-- The one row says how many candidates the join step would make of this level, before pruning.
SELECT coalesce(sum(siblings * (siblings - 1) {{ d.div }} 2), 0)
FROM (SELECT count(*) AS siblings FROM {{ level }} GROUP BY s{{ size }}) AS family
{% endmacro %}

{% macro count_at_rank(rows, rank) %}
-- The one row has the count that is number {{ rank }} from the top.
SELECT count FROM {{ rows }} AS counted ORDER BY count DESC LIMIT 1 OFFSET {{ rank - 1 }}
{% endmacro %}

{% macro probe_weight(probe) %}
-- The one row estimates the size of the sampled level.
SELECT coalesce(sum(weight), 0) FROM {{ probe }}
{% endmacro %}
