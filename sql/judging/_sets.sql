{% from "mining/_shared.sql" import items %}
{# An itemset's key is the XOR of 64-bit hashes of its item ids, so that a subset's key needs no search. #}
{% macro item_key(id) %}{{ d.wide_hash("%s + 1" % id) }}{% endmacro %}

{# An item's blocks have the keys from here on. With a power of two, PostgreSQL's hashes of them would collide. #}
{% macro first_place(item) %}CAST({{ item | sql }} AS BIGINT) * 3654435761{% endmacro %}

{# Each frequent itemset of up to `longest` items, rarest first, whose id is in `wanted`. #}
{% macro named(longest, wanted) -%}
(
    SELECT id, {{ d.without_nulls(d.array(items(1, longest))) }} AS items, count, codes, labels
    FROM (
{% for size in range(1, longest + 1) %}
        SELECT id, {% for p in range(1, longest + 1) %}{% if p > size %}CAST(NULL AS INTEGER) AS {% endif %}i{{ p }}, {% endfor %}count, codes, labels FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    ) AS itemset
    WHERE id IN ({{ wanted | sql }})
)
{%- endmacro %}

{#
A row is a block of the bitmap of an itemset of `sets` that has `shortest` to `longest` items, in `words` words.
#}
{% macro covered(shortest, longest, words, lanes) -%}
(
    SELECT
        wanted.key, b1.cell, b1.block,
{% for w in d.bitmap_row(words).columns %}
        b1.w{{ w }}{% for p in range(2, longest + 1) %} & {% if p <= shortest %}b{{ p }}.w{{ w }}{% else %}coalesce(b{{ p }}.w{{ w }}, {{ d.all_bits(d.bitmap_row(words).width) }}){% endif %}{% endfor %} AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM {{ in_lanes(work("bitmaps"), "block", lanes) }} AS b1
    JOIN (
        SELECT key{% for p in range(1, longest + 1) %}, {{ first_place(d.at("items", p)) }} AS i{{ p }}{% endfor +%}
        FROM {{ work("sets") }}
        WHERE {{ d.len }}(items) BETWEEN {{ shortest }} AND {{ longest }}
    ) AS wanted ON wanted.i1 = b1.place - b1.block
{% for p in range(2, longest + 1) %}
    {%+ if p > shortest %}LEFT {% endif %}JOIN {{ work("bitmaps") }} AS b{{ p }} ON b{{ p }}.place = wanted.i{{ p }} + b1.block
{% endfor %}
    WHERE TRUE{% for p in range(shortest + 1, longest + 1) %} AND (wanted.i{{ p }} IS NULL OR b{{ p }}.place IS NOT NULL){% endfor +%}
)
{%- endmacro %}

{# A table's rows in a slice for each core, as DuckDB would leave a small table to one. #}
{% macro in_lanes(table, column, lanes) -%}
(
{% for lane in range(lanes) %}
    SELECT * FROM {{ table }}{% if lanes > 1 %} WHERE {{ column | sql }} % {{ lanes }} = {{ lane }}{% endif %}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
{%- endmacro %}

{# Baskets of up to 10 items are compared with those of the same size; larger ones, in steps of a fifth. #}
{% macro stratum(size) -%}
CAST(CASE WHEN {{ size | sql }} <= 10 THEN {{ size | sql }} ELSE 10 + ceil(ln({{ d.ratio(size, 10) }}) / ln(1.2) - 1e-9) END AS INTEGER)
{%- endmacro %}
