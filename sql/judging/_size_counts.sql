{# A row counts the baskets of one size stratum that hold an itemset. The empty itemset has the key 0. #}
{% macro with_empty(counts, strata) -%}
(SELECT key, stratum, {{ d.as_double("count") }} AS count FROM {{ counts }} UNION ALL SELECT 0, stratum, count FROM {{ strata }})
{%- endmacro %}

{% macro of_one_size(itemsets, strata) %}
-- A row is an itemset with its count, where all baskets have one size.
SELECT key, stratum, itemset.count FROM {{ itemsets }} AS itemset CROSS JOIN {{ strata }} AS stratum WHERE key <> 0
{% endmacro %}
