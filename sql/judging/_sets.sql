{# An itemset's key is the XOR of 64-bit hashes of its item ids, so that a subset's key needs no search. #}
{% macro item_key(id) %}hash(CAST({{ id | sql }} + 1 AS INTEGER)){% endmacro %}

{% macro list_key(items) -%}
list_reduce(list_transform({{ items | sql }}, lambda item: {{ item_key("item") }}), lambda key, other: xor(key, other))
{%- endmacro %}

{# Each frequent itemset of up to `longest` items, rarest first, whose id is in `wanted`. #}
{% macro named(longest, wanted) -%}
(
    SELECT id, list_filter([{% for p in range(1, longest + 1) %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}], lambda item: item IS NOT NULL) AS items, codes, labels
    FROM (
{% for size in range(1, longest + 1) %}
        SELECT id, {% for p in range(1, longest + 1) %}{% if p > size %}NULL AS {% endif %}i{{ p }}, {% endfor %}codes, labels FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    )
    WHERE id IN ({{ wanted | sql }})
)
{%- endmacro %}

{#
A row is a word of the bitmap of a row of `sets`: the baskets that hold all of its `items`, at most `longest`.
`sets` has a `key`. Empty words are left out.
#}
{% macro covered(sets, longest) -%}
word_1 AS (
    SELECT key, {% for p in range(2, longest + 1) %}i{{ p }}, {% endfor %}cell, word, bits
    FROM {{ work("bitmaps") }} AS bitmap
    JOIN (
        SELECT key{% for p in range(1, longest + 1) %}, CAST(items[{{ p }}] AS BIGINT) << 32 AS i{{ p }}{% endfor %} FROM {{ sets | sql }}
    ) AS wanted ON wanted.i1 = bitmap.place - bitmap.word
),
{% for p in range(2, longest + 1) %}
word_{{ p }} AS (
    SELECT key, {% for q in range(p + 1, longest + 1) %}i{{ q }}, {% endfor %}so_far.cell, so_far.word, so_far.bits & coalesce(next.bits, -1) AS bits
    FROM word_{{ p - 1 }} AS so_far
    LEFT JOIN {{ work("bitmaps") }} AS next ON next.place = so_far.i{{ p }} + so_far.word
    WHERE so_far.i{{ p }} IS NULL OR so_far.bits & next.bits <> 0
),
{% endfor %}
covered AS (SELECT key, cell, word, bits FROM word_{{ longest }})
{%- endmacro %}

{# Baskets of up to 10 items are compared with those of the same size; larger ones, in steps of a fifth. #}
{% macro stratum(size) -%}
CAST(CASE WHEN {{ size | sql }} <= 10 THEN {{ size | sql }} ELSE 10 + ceil(ln({{ size | sql }} / 10) / ln(1.2) - 1e-9) END AS INTEGER)
{%- endmacro %}
