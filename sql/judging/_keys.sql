{# An itemset's key is the XOR of 64-bit hashes of its item ids. So a subset's key needs no search: XOR the item out. #}
{% macro item_key(id) %}{{ d.wide_hash("%s + 1" % id) }}{% endmacro %}

{# The key of the itemset in the columns i1 to i<size>. #}
{% macro itemset_key(size) -%}
{{ item_key("i1") if size == 1 else d.xor(itemset_key(size - 1), item_key("i%d" % size)) }}
{%- endmacro %}
