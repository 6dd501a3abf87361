{% from "mining/counting/_bitmaps.sql" import partitioned %}
{% set row = d.bitmap_row(words) %}
{# One number is a cheaper join key than two. With a power of two for the factor, PostgreSQL's hashes would collide. #}
{% macro block_key(item, block) %}CAST({{ item | sql }} AS BIGINT) * 3654435761 + {{ block | sql }}{% endmacro %}
{# The bits that all of an itemset's items have in one word. Those past `shortest` may not be there. #}
{% macro common_bits(w, shortest, longest) -%}
b1.w{{ w }}{% for p in range(2, longest + 1) %} & {% if p <= shortest %}b{{ p }}.w{{ w }}{% else %}coalesce(b{{ p }}.w{{ w }}, {{ d.all_bits(row.width) }}){% endif %}{% endfor %}
{%- endmacro %}
-- A row counts the baskets{% if stratified %} of one stratum{% endif %} that hold an itemset. Counts of 0 are left out.
WITH block AS (
{% for shortest, longest in size_ranges %}
    SELECT
        key, {% if stratified %}b1.stratum{% else %}0 AS stratum{% endif %},
        {%+ for w in row.columns %}{{ d.count_bits(common_bits(w, shortest, longest)) }}{% if not loop.last %} + {% endif %}{% endfor %} AS count
    FROM {{ partitioned(bitmaps, "block", partitions if longest > 1 else 1) }} AS b1
    JOIN (
        SELECT key{% for p in range(1, longest + 1) %}, {{ d.at("items", p) }} AS i{{ p }}{% endfor +%}
        FROM {{ itemsets }}
        WHERE {{ d.len }}(items) BETWEEN {{ shortest }} AND {{ longest }}
    ) AS itemset ON i1 = b1.bitmap_id
{% for p in range(2, longest + 1) %}
    {%+ if p > shortest %}LEFT {% endif %}JOIN (
        SELECT * FROM {{ bitmaps }}
        WHERE bitmap_id IN (SELECT {{ d.at("items", p) }} FROM {{ itemsets }} WHERE {{ d.len }}(items) BETWEEN {{ shortest }} AND {{ longest }})
    ) AS b{{ p }} ON {{ block_key("b%d.bitmap_id" % p, "b%d.block" % p) }} = {{ block_key("i%d" % p, "b1.block") }}
{% endfor %}
    WHERE TRUE{% for p in range(shortest + 1, longest + 1) %} AND (i{{ p }} IS NULL OR b{{ p }}.block IS NOT NULL){% endfor +%}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
{% if earlier %}
    UNION ALL
    SELECT key, stratum, {{ d.as_double("count") }} FROM {{ earlier }}
{% endif %}
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count
FROM block
GROUP BY key, stratum
HAVING sum(block.count) > 0
