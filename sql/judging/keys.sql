{% from "judging/_keys.sql" import item_key, itemset_key %}
{% macro attributes(size) -%}
{% for p in range(1, size + 1) %}CAST(i{{ p }} IN (SELECT id FROM {{ search.baskets.items }} WHERE kind = 'attribute') AS INTEGER){% if not loop.last %} + {% endif %}{% endfor %}
{%- endmacro %}
-- A row is a frequent itemset with its key, and the key of its commonest item. The empty set comes first.
-- `slots` is how much it adds to a basket's size: an attribute adds nothing.
SELECT
    CAST(-1 AS BIGINT) AS id,
    CAST(0 AS {{ d.hash_type }}) AS key,
    CAST(0 AS {{ d.hash_type }}) AS commonest,
    CAST({{ search.baskets.count }} AS BIGINT) AS count,
    TRUE AS generator,
    CAST(0 AS SMALLINT) AS size,
    CAST(0 AS SMALLINT) AS slots
{% for size in range(1, search.longest + 1) %}
UNION ALL
SELECT
    id,
    {{ itemset_key(size) }},
    {{ item_key("i%d" % size) }},
    count,
    generator,
    CAST({{ size }} AS SMALLINT),
    CAST({{ size }}{% if search.settings.attribute %} - ({{ attributes(size) }}){% endif %} AS SMALLINT)
FROM {{ search.table(size) }}
{% endfor %}
