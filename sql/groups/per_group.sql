{# To mine all groups in one search, each group gets ids of its own for the items. #}

{% macro groups(groups) %}
-- A row is a group that is mined, with its min count.
SELECT CAST(group_id AS BIGINT) AS group_id, CAST(baskets AS BIGINT) AS baskets, CAST(min_count AS BIGINT) AS min_count
FROM (VALUES {% for group in groups %}({{ group | join }}){% if not loop.last %}, {% endif %}{% endfor %}) AS given (group_id, baskets, min_count)
{% endmacro %}

{% macro items(whole, group_baskets, groups) %}
-- A row is an item in a group. Ids count up from the commonest. Only a hierarchy has a use for those that are too rare.
WITH counted AS (
    SELECT group_id, whole_id, count(*) AS count
    FROM (SELECT group_id, {{ d.unnest }}(items) AS whole_id FROM {{ group_baskets }}) AS entry
    GROUP BY group_id, whole_id
)
SELECT
    CAST(row_number() OVER (ORDER BY counted.count >= min_count DESC, counted.count DESC, group_id, whole_id) - 1 AS INTEGER) AS id,
    group_id, whole_id, code, kind, label, counted.count >= min_count AS frequent
FROM counted
JOIN {{ groups }} AS mined USING (group_id)
JOIN {{ whole.items }} AS item ON item.id = whole_id
{% if not whole.codes.ancestors %}
WHERE counted.count >= min_count
{% endif %}
{% endmacro %}

{% macro baskets(key, group_baskets, groups, items) %}
-- A row is a basket of a mined group, with its items under their ids in that group. A group's baskets lie together.
SELECT {{ key | join }}, group_id, products, lines, {{ d.without_nulls(d.sorted_list("id")) }} AS items
FROM (
    SELECT {{ key | join }}, group_id, products, lines, {{ d.unnest }}(items) AS whole_id
    FROM {{ group_baskets }}
    WHERE group_id IN (SELECT group_id FROM {{ groups }})
) AS entry
LEFT JOIN {{ items }} AS item USING (group_id, whole_id)
GROUP BY {{ key | join }}, group_id, products, lines
ORDER BY group_id
{% endmacro %}

{% macro ancestors(ancestors, items) %}
-- A row is an item and a category that holds it, in one group.
SELECT narrow.id AS item, wide.id AS ancestor
FROM {{ items }} AS narrow
JOIN {{ ancestors }} AS placed ON placed.item = narrow.whole_id
JOIN {{ items }} AS wide ON wide.whole_id = placed.ancestor AND wide.group_id = narrow.group_id
WHERE wide.frequent
{% endmacro %}

{% macro named(named, items) %}
-- A row is an item of --lhs, --rhs or --exclude, in one group.
SELECT flag, name, item.id FROM {{ items }} AS item JOIN {{ named }} AS named ON named.id = item.whole_id
{% endmacro %}
