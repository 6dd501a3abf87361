{# The column with a basket's size. #}
{% macro size_of(baskets) %}{% if baskets.fees %}goods{% else %}products{% endif %}{% endmacro %}

{# Baskets of up to 10 products are compared with those of the same size; larger ones, in steps of a fifth. #}
{% macro by_size(baskets) -%}
{% set size = size_of(baskets) %}
CAST(CASE WHEN {{ size }} <= 10 THEN {{ size }} ELSE 10 + ceil(ln({{ d.ratio(size, 10) }}) / ln(1.2) - 1e-9) END AS INTEGER)
{%- endmacro %}

{% macro sizes(baskets, strata) %}
-- A row is a stratum, with its number of baskets and their mean size.
SELECT group_id, stratum, {{ d.as_double("sum(baskets)") }} AS count, {{ d.ratio("sum(products * baskets)", "sum(baskets)") }} AS size
FROM (
    SELECT {% if baskets.per_group %}group_id{% else %}CAST(0 AS BIGINT) AS group_id{% endif %}, {{ strata.expression }} AS stratum, {{ size_of(baskets) }} AS products, count(*) AS baskets
    FROM {{ baskets.table }}
    GROUP BY 1, 2, 3
) AS counted
GROUP BY group_id, stratum
{% endmacro %}
