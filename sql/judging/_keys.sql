{# An itemset's key is the XOR of 64-bit hashes of its item ids. So a subset's key needs no search: XOR the item out. #}
{% macro item_key(id) %}{{ d.wide_hash("%s + 1" % id) }}{% endmacro %}

{# The key of the itemset in the columns i1 to i<size>. #}
{% macro itemset_key(size) -%}
{{ item_key("i1") if size == 1 else d.xor(itemset_key(size - 1), item_key("i%d" % size)) }}
{%- endmacro %}

{# How much that itemset adds to a basket's size. An attribute adds nothing. #}
{% macro slots(size, baskets) -%}
{{ size }}
{%- for p in range(1, size + 1) if baskets.has_attributes %} - CAST(i{{ p }} IN (SELECT id FROM {{ baskets.items }} WHERE kind = 'attribute') AS INTEGER){% endfor %}
{%- endmacro %}

{# A row is an itemset of `frequent`, with its key and that of its commonest item. #}
{% macro keyed_itemsets(frequent) -%}
{% for size in range(1, frequent.longest + 1) %}
    SELECT
        id, i1, {{ itemset_key(size) }} AS key, {{ item_key("i%d" % size) }} AS commonest, count, generator,
        CAST({{ size }} AS SMALLINT) AS size, CAST({{ slots(size, frequent.baskets) }} AS SMALLINT) AS slots
    FROM {{ frequent.table(size) }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
{%- endmacro %}

{# The columns of an empty itemset after its key, where `baskets` counts all that hold it. #}
{% macro of_empty_itemset(baskets) -%}
CAST(0 AS {{ d.hash_type }}), CAST({{ baskets | sql }} AS BIGINT), TRUE, CAST(0 AS SMALLINT), CAST(0 AS SMALLINT)
{%- endmacro %}
