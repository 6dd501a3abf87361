{#
Joins each of `itemsets` (items, rarest first) to the baskets that hold it: `e1` to `e<longest>` are its items' rows
of `entries` (basket, item). Ends in a WHERE clause.
#}
{% macro holders(itemsets, entries, longest, shortest=1) -%}
{{ entries | sql }} AS e1
    JOIN (
        SELECT key{% for p in range(1, longest + 1) %}, {{ d.at("items", p) }} AS i{{ p }}{% endfor +%}
        FROM {{ itemsets | sql }}
        WHERE {{ d.len }}(items) BETWEEN {{ shortest }} AND {{ longest }}
    ) AS itemset ON i1 = e1.item
{% for p in range(2, longest + 1) %}
    {%+ if p > shortest %}LEFT {% endif %}JOIN {{ entries | sql }} AS e{{ p }} ON e{{ p }}.item = i{{ p }} AND e{{ p }}.basket = e1.basket
{% endfor %}
    WHERE TRUE{% for p in range(shortest + 1, longest + 1) %} AND (i{{ p }} IS NULL OR e{{ p }}.item IS NOT NULL){% endfor %}
{%- endmacro %}
