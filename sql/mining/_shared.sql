{# Columns i<first> to i<last>: an itemset's items, rarest first. #}
{% macro items(first, last, of=none) -%}
{% for p in range(first, last + 1) %}{% if of %}{{ of | sql }}.{% endif %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# What has a bitmap: an item; or if projected, a pair, by its place in the triangle of all pairs. #}
{% macro atom(projected, root, item) -%}
{% if projected %}(CAST({{ root | sql }} AS BIGINT) * ({{ root | sql }} - 1) // 2 + {{ item | sql }}){% else %}CAST({{ item | sql }} AS BIGINT){% endif %}
{%- endmacro %}

{# The rarer item of the pair at that place in the triangle. #}
{% macro root_of(place) -%}
floor((1 + sqrt(1 + 8 * ({{ place | sql }}))) / 2)
{%- endmacro %}

{# A span of baskets, numbered from 0. Read through a materialised CTE, a small table keeps all cores busy. #}
{% macro numbered(baskets, span, shortest) -%}
MATERIALIZED (
    SELECT CAST(rowid - {{ span.start }} AS INTEGER) AS number, items
    FROM {{ baskets }}
    WHERE rowid >= {{ span.start }} AND rowid < {{ span.stop }} AND len(items) >= {{ shortest }}
)
{%- endmacro %}

{# A row for each item of each basket; items[:position - 1] are the commoner items beside it. #}
{% macro placed(baskets) -%}
(SELECT number, items, unnest(items) AS item, generate_subscripts(items, 1) AS position FROM {{ baskets | sql }})
{%- endmacro %}

{# All frequent itemsets, of every size up to `longest`. #}
{% macro all_levels(longest, columns, shortest=1) -%}
{% for size in range(shortest, longest + 1) %}
    SELECT {{ columns | sql }} FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
{%- endmacro %}
