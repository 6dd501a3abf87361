{# Columns i<first> to i<last>: an itemset's items, rarest first. #}
{% macro items(first, last, of=none) -%}
{% for p in range(first, last + 1) %}{% if of %}{{ of | sql }}.{% endif %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# What has a bitmap: an item; or if projected, a pair, by its place in the triangle of all pairs. #}
{% macro atom(projected, root, item) -%}
{% if projected %}(CAST({{ root | sql }} AS BIGINT) * ({{ root | sql }} - 1) {{ d.div }} 2 + {{ item | sql }}){% else %}CAST({{ item | sql }} AS BIGINT){% endif %}
{%- endmacro %}

{# The rarer item of the pair at that place in the triangle. #}
{% macro root_of(place) -%}
floor((1 + sqrt(1 + 8 * ({{ place | sql }}))) / 2)
{%- endmacro %}

{# How many baskets two rows of bitmaps share. #}
{% macro shared(one, other, words) -%}
{% for w in d.bitmap_row(words).columns %}{% if not loop.first %} + {% endif %}{{ d.count_bits("%s.w%d & %s.w%d" % (one, w, other, w)) }}{% endfor %}
{%- endmacro %}

{# The columns of a row of a bitmap in which only bit number `bit` is set. #}
{% macro one_bit(bit, words) -%}
{% set row = d.bitmap_row(words) %}
{% if row.columns | length == 1 %}
{{ d.bit(bit, row.width) }} AS w0
{%- else %}
{% for w in row.columns %}CASE WHEN word = {{ w }} THEN mask ELSE 0 END AS w{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endif %}
{%- endmacro %}

{# What `one_bit` needs beside `bit` itself. #}
{% macro word_and_mask(bit) -%}
CAST({{ bit | sql }} {{ d.div }} 63 AS INTEGER) AS word, {{ d.bit("%s %% 63" % bit, 63) }} AS mask
{%- endmacro %}

{# Each column of a row of a bitmap, as it is or through an aggregate. #}
{% macro each_word(words, aggregate=none) -%}
{% for w in d.bitmap_row(words).columns %}{% if aggregate %}{{ aggregate | sql }}(w{{ w }}) AS {% endif %}w{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# All frequent itemsets, of every size up to `longest`. #}
{% macro all_levels(longest, columns, shortest=1) -%}
{% for size in range(shortest, longest + 1) %}
    SELECT {{ columns | sql }} FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
{%- endmacro %}
