{% from "judging/_keys.sql" import item_key, itemset_key %}
{% set apart = frequent.baskets.per_group %}
{% macro attributes(size) -%}
{% for p in range(1, size + 1) %}CAST(i{{ p }} IN (SELECT id FROM {{ frequent.baskets.items }} WHERE kind = 'attribute') AS INTEGER){% if not loop.last %} + {% endif %}{% endfor %}
{%- endmacro %}
{# Where groups are mined, each has an empty itemset of its own, whose key is part of all keys of the group. #}
{% set empty_key = item_key("-2 - group_id") if apart else ("CAST(0 AS %s)" % d.hash_type) | sql %}
-- A row is a frequent itemset with its key, and the key of its commonest item. An empty itemset has an id below 0.
-- `slots` is how much it adds to a basket's size: an attribute adds nothing.
SELECT
    CAST(-1 - group_id AS BIGINT) AS id,
    CAST(group_id AS INTEGER) AS group_id,
    {{ empty_key }} AS key,
    CAST(0 AS {{ d.hash_type }}) AS commonest,
    CAST(baskets AS BIGINT) AS count,
    TRUE AS generator,
    CAST(0 AS SMALLINT) AS size,
    CAST(0 AS SMALLINT) AS slots
FROM {% if apart %}{{ apart.groups }}{% else %}(SELECT 0 AS group_id, {{ frequent.baskets.count }} AS baskets){% endif %} AS whole
{% for size in range(1, frequent.longest + 1) %}
UNION ALL
SELECT
    itemset.id,
    {% if apart %}CAST(group_id AS INTEGER){% else %}0{% endif %},
    {{ d.xor(itemset_key(size), empty_key) if apart else itemset_key(size) }},
    {{ item_key("i%d" % size) }},
    itemset.count,
    generator,
    CAST({{ size }} AS SMALLINT),
    CAST({{ size }}{% if frequent.baskets.has_attributes %} - ({{ attributes(size) }}){% endif %} AS SMALLINT)
FROM {{ frequent.table(size) }} AS itemset
{% if apart %}
JOIN {{ apart.items }} AS grouped ON grouped.id = i1
{% endif %}
{% endfor %}
