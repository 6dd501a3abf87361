{% from "mining/_itemsets.sql" import items %}
{# Masks are for DuckDB alone. #}
{# A mask has the words m0, m1 and so on. In m0, each of the 63 commonest items, the head, has the bit of its id. #}
{# A root's other partners are its tail. They are numbered within the root, and fill the further words. #}

{# The words of a mask, as they are. #}
{% macro each_word(words, of) -%}
{% for w in range(words) %}{{ of | sql }}.m{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# Aggregates partners into the words from `first` on. #}
{% macro gathered(first, words) -%}
{% for w in range(first, words) %}bit_or(CASE WHEN word = {{ w }} THEN flag ELSE 0 END) AS m{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# A root has two families of masks: of all its baskets by the head alone, and of those with a partner in the tail. #}
{% macro family(root, has_tail) -%}
2 * {{ root | sql }} + {{ has_tail | sql }}
{%- endmacro %}

{% macro partners(itemsets, size) %}
-- A row is a root and one of its partners in these itemsets, with that partner's place in a mask.
WITH pair AS (
    SELECT DISTINCT i1 AS root, partner
    FROM (SELECT i1, unnest([{{ items(2, size) }}]) AS partner FROM {{ itemsets }} AS itemset) AS member
),
placed AS (
    SELECT
        root, partner,
        CAST(CASE WHEN partner < 63 THEN partner ELSE 62 + row_number() OVER (PARTITION BY root ORDER BY partner DESC) END AS INTEGER) AS place
    FROM pair
)
SELECT root, partner, place // 63 AS word, CAST(1 AS BIGINT) << (place % 63) AS flag FROM placed
{% endmacro %}

{% macro words(partners) %}
-- The one row has the number of words in a mask.
SELECT coalesce(max(word), 0) + 1 FROM {{ partners }}
{% endmacro %}
