{# A bitmap is stored in blocks. A block is a row, whose bits are in the columns w0, w1 and so on. #}

{# A global bitmap belongs to an item, and a projected one to a pair. Pairs are numbered through the triangle of all pairs. #}
{% macro bitmap_id(projected, root, item) -%}
{% if projected %}(CAST({{ root | sql }} AS BIGINT) * ({{ root | sql }} - 1) {{ d.div }} 2 + {{ item | sql }}){% else %}CAST({{ item | sql }} AS BIGINT){% endif %}
{%- endmacro %}

{# The rarer item of the pair with that number. #}
{% macro root_of(pair) -%}
floor((1 + sqrt(1 + 8 * ({{ pair | sql }}))) / 2)
{%- endmacro %}

{# The columns block and bit_offset, of the bit with that number. #}
{% macro bit_position(number, words) -%}
CAST({{ number | sql }} {{ d.div }} {{ words * 63 }} AS INTEGER) AS block, CAST({{ number | sql }} % {{ words * 63 }} AS INTEGER) AS bit_offset
{%- endmacro %}

{# What `one_bit` needs beside bit_offset. #}
{% macro word_and_mask() -%}
CAST(bit_offset {{ d.div }} 63 AS INTEGER) AS word, {{ d.bit("bit_offset % 63", 63) }} AS mask
{%- endmacro %}

{# The columns of a block in which only the bit at bit_offset is set. #}
{% macro one_bit(words) -%}
{% set row = d.bitmap_row(words) %}
{% if row.columns | length == 1 %}
{{ d.bit("bit_offset", row.width) }} AS w0
{%- else %}
{% for w in row.columns %}CASE WHEN word = {{ w }} THEN mask ELSE 0 END AS w{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endif %}
{%- endmacro %}

{# Each column of a block, as it is or through an aggregate. #}
{% macro each_word(words, aggregate=none) -%}
{% for w in d.bitmap_row(words).columns %}{% if aggregate %}{{ aggregate | sql }}(w{{ w }}) AS {% endif %}w{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# How many baskets two blocks share. #}
{% macro shared(one, other, words) -%}
{% for w in d.bitmap_row(words).columns %}{% if not loop.first %} + {% endif %}{{ d.count_bits("%s.w%d & %s.w%d" % (one, w, other, w)) }}{% endfor %}
{%- endmacro %}

{# How many baskets the blocks e1 to e<longest> of mining/_holders.sql share. Those past `shortest` may be NULL. #}
{% macro shared_by_entries(shortest, longest, words) -%}
{% set row = d.bitmap_row(words) %}
{% for w in row.columns %}{% if not loop.first %} + {% endif %}{{ d.count_bits(word_of_entries(w, shortest, longest, row.width)) }}{% endfor %}
{%- endmacro %}

{% macro word_of_entries(w, shortest, longest, width) -%}
e1.w{{ w }}
{%- for p in range(2, shortest + 1) %} & e{{ p }}.w{{ w }}{% endfor %}
{%- for p in range(shortest + 1, longest + 1) %} & coalesce(e{{ p }}.w{{ w }}, {{ d.all_bits(width) }}){% endfor %}
{%- endmacro %}

{# A table's rows in a partition for each core, as DuckDB would leave a small table to one. #}
{% macro partitioned(table, expression, partitions) -%}
(
{% for partition in range(partitions) %}
    SELECT * FROM {{ table | sql }}{% if partitions > 1 %} WHERE {{ expression | sql }} % {{ partitions }} = {{ partition }}{% endif %}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
{%- endmacro %}
