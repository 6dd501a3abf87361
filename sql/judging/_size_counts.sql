{# A row counts the baskets of one size stratum that hold an itemset, which may be an empty one. #}
{% macro with_empty(counts, strata, empty_key="-1 - group_id") -%}
(
    SELECT key, stratum, {{ d.as_double("count") }} AS count FROM {{ counts }}
    UNION ALL
    SELECT {{ empty_key | sql }}, stratum, count FROM {{ strata }}
)
{%- endmacro %}

{% macro of_one_size(itemsets, strata) %}
-- A row is an itemset with its count, where all baskets have one size.
SELECT key, stratum, itemset.count FROM {{ itemsets }} AS itemset CROSS JOIN {{ strata }} AS stratum WHERE key > 0
{% endmacro %}
