{% from "mining/_itemsets.sql" import items %}
{% from "mining/counting/_bitmaps.sql" import bitmap_id, each_word, partitioned %}
{# Two ways from the CTEs `parent` and `bitmap` to the blocks of each parent's bitmap. #}

{# One number is a cheaper join key than two. #}
{% macro block_key(layout, id, block) %}{{ id | sql }} * {{ layout.blocks }} + {{ block | sql }}{% endmacro %}

{# A join for each item: the fastest to run. #}
{% macro by_joins(layout, size, partitions) %}
{% set positions = range(1 + layout.projected, size) %}
    SELECT
        parent.parent,
        b{{ positions[0] }}.block,
{% for w in d.bitmap_row(layout.words).columns %}
        {%+ for p in positions %}b{{ p }}.w{{ w }}{% if not loop.last %} & {% endif %}{% endfor %} AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM {{ partitioned("parent", d.hash("parent"), partitions) }} AS parent
{% for p in positions %}
{% set wanted = bitmap_id(layout.projected, "parent.i1", "parent.i%d" % p) %}
    JOIN (SELECT * FROM bitmap WHERE bitmap_id IN (SELECT {{ wanted }} FROM parent)) AS b{{ p }}
{% if loop.first %}
        ON b{{ p }}.bitmap_id = {{ wanted }}
{% else %}
        ON {{ block_key(layout, "b%d.bitmap_id" % p, "b%d.block" % p) }} = {{ block_key(layout, wanted, "b%d.block" % positions[0]) }}
{% endif %}
{% endfor %}
{%- endmacro %}

{# One join and an aggregate: the fastest to plan, for few candidates. #}
{% macro by_aggregate(layout, size) %}
{% set first = 1 + layout.projected %}
    SELECT parent, block, {{ each_word(layout.words, "bit_and") }}
    FROM bitmap
    JOIN (SELECT parent, i1, {{ d.unnest }}({{ d.array(items(first, size - 1)) }}) AS item FROM parent) AS member
        ON bitmap_id = {{ bitmap_id(layout.projected, "i1", "item") }}
    GROUP BY parent, block
    HAVING count(*) = {{ size - first }}
{%- endmacro %}
