{#
A row is an item and its category at one level, from `catalogue`, a table of those for products. With a hierarchy,
categories are items too: each is its own category, and lies in the wider ones of its products.
#}
{% macro item_categories(catalogue, with_hierarchy) -%}
SELECT item, level, depth, category FROM {{ catalogue }} AS product
{% if with_hierarchy %}
    UNION
    SELECT own.level || '=' || own.category, wider.level, wider.depth, wider.category
    FROM {{ catalogue }} AS own
    JOIN {{ catalogue }} AS wider ON wider.item = own.item AND wider.depth >= own.depth
{% endif %}
{%- endmacro %}
