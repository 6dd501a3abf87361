{# A rule's id, from its sides as they are stored. #}
{% macro rule_id(lhs, rhs) %}md5({{ lhs | sql }} || chr(31) || chr(31) || {{ rhs | sql }}){% endmacro %}

{# The columns of the view `rules`, from a table `stored` that has the columns of stored_rules. #}
{% macro rule_columns(rhs_count="rhs_count") -%}
    stored.name,
    stored.run_id,
    {{ rule_id("stored.lhs", "stored.rhs") }} AS rule_id,
    {{ d.split }}(stored.lhs, chr(31)) AS lhs,
    {{ d.split }}(stored.rhs, chr(31)) AS rhs,
    {{ d.split }}(coalesce(stored.lhs_labels, stored.lhs), chr(31)) AS lhs_labels,
    {{ d.split }}(coalesce(stored.rhs_labels, stored.rhs), chr(31)) AS rhs_labels,
    count,
    lhs_count,
    rhs_count,
    baskets,
    {{ d.ratio("count", "baskets") }} AS support,
    {{ d.ratio("count", "lhs_count") }} AS confidence,
    CAST(count AS DOUBLE PRECISION) * baskets / (CAST(lhs_count AS DOUBLE PRECISION) * {{ rhs_count | sql }}) AS lift,
    {{ d.ratio("count * baskets - lhs_count * rhs_count", "baskets * baskets") }} AS leverage,
    CASE
        WHEN count = lhs_count THEN CAST('Infinity' AS DOUBLE PRECISION)
        ELSE {{ d.ratio("lhs_count * (baskets - rhs_count)", "baskets * (lhs_count - count)") }}
    END AS conviction
{%- endmacro %}

{# The stored form of each itemset that has one item less than the stored `items`; '' for the empty one. #}
{% macro one_shorter(items) -%}
{% set rest %}trim(replace(chr(31) || {{ items | sql }} || chr(31), chr(31) || item || chr(31), chr(31)), chr(31)){% endset %}
{{ d.each(d.split(items, "chr(31)"), "item", rest) }}
{%- endmacro %}
