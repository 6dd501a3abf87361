{# Columns i<first> to i<last>: an itemset's items, rarest first. #}
{% macro items(first, last, of=none) -%}
{% for p in range(first, last + 1) %}{% if of %}{{ of | sql }}.{% endif %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# A baskets table's rows, numbered from 0. Read through a materialised CTE, a small table keeps all cores busy. #}
{% macro numbered(baskets, span=none) -%}
MATERIALIZED (
    SELECT rowid AS number, items
    FROM {{ baskets }}
{% if span %}
    WHERE rowid >= {{ span.start }} AND rowid < {{ span.stop }}
{% endif %}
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
