{% from "mining/counting/_bitmaps.sql" import partitioned %}
{#
Which baskets hold an itemset. Stands after FROM, and ends in a WHERE clause.

`itemsets` has (key, items), best with the rarest item first; those of `shortest` to `longest` items are taken. `entries`
has a row for each `item` in each `place`, which is a basket or a block of a bitmap. A row of the result is an itemset
and a place that has all its items. `e1` to `e<longest>` are their entries, and NULL past the itemset's last item.
#}
{% macro holders(itemsets, entries, shortest, longest, item="item", place="basket", partitions=1) -%}
{% set itemsets, entries, item, place = itemsets | sql, entries | sql, item | sql, place | sql %}
{% set of_these_sizes %}{{ itemsets }} AS sized WHERE {{ d.len }}(items) BETWEEN {{ shortest }} AND {{ longest }}{% endset %}
{{ partitioned(entries, place, partitions) }} AS e1
    JOIN (
        SELECT key{% for p in range(1, longest + 1) %}, {{ d.at("items", p) }} AS i{{ p }}{% endfor +%}
        FROM {{ of_these_sizes }}
    ) AS itemset ON i1 = e1.{{ item }}
{% for p in range(2, longest + 1) %}
    {%+ if p > shortest %}LEFT {% endif %}JOIN (
        SELECT * FROM {{ entries }} WHERE {{ item }} IN (SELECT {{ d.at("items", p) }} FROM {{ of_these_sizes }})
    ) AS e{{ p }} ON {{ entry_key("e%d.%s" % (p, item), "e%d.%s" % (p, place)) }} = {{ entry_key("i%d" % p, "e1.%s" % place) }}
{% endfor %}
    WHERE TRUE{% for p in range(shortest + 1, longest + 1) %} AND (i{{ p }} IS NULL OR e{{ p }}.{{ item }} IS NOT NULL){% endfor %}
{%- endmacro %}

{# One number is a cheaper join key than two. With a power of two for the factor, PostgreSQL's hashes would collide. #}
{% macro entry_key(item, place) %}CAST({{ item | sql }} AS BIGINT) * 3654435761 + {{ place | sql }}{% endmacro %}
