{% from "lines/_fold.sql" import folded %}
{% macro is_excluded(exclusion) -%}
{% for column in exclusion.columns %}{{ folded(column | id) }} = {{ folded([exclusion.value] | join) }}{% if not loop.last %} OR {% endif %}{% endfor %}
{%- endmacro %}

{# Why a line is left out of the features; NULL if it is not. #}
{% macro reason(lines, as_of, exclusions) -%}
CASE
            WHEN customer IS NULL THEN 'no_customer'
            WHEN NOT has_basket THEN 'no_basket'
            WHEN item IS NULL THEN 'no_item'
{% if lines.roles.quantity %}
            WHEN quantity IS NULL THEN 'no_quantity'
{% endif %}
{% if as_of %}
            WHEN CAST(time AS DATE) > {{ as_of }} THEN 'after_as_of'
{% endif %}
{% for exclusion in exclusions %}
            WHEN {{ is_excluded(exclusion) }} THEN 'excluded'
{% endfor %}
        END
{%- endmacro %}

{% macro kept(lines, as_of, exclusions) %}
{# A row is a line that counts for the features. #}
(SELECT * FROM {{ lines.relation }} AS line WHERE {{ reason(lines, as_of, exclusions) }} IS NULL)
{% endmacro %}

{% macro matches(lines, exclusions) -%}
-- The one row counts the lines that each exclusion names.
SELECT
{% for exclusion in exclusions %}
    count(*) FILTER (WHERE {{ is_excluded(exclusion) }}) AS lines_{{ loop.index }}{% if not loop.last %},{% endif +%}
{% endfor %}
FROM {{ lines.relation }} AS line
{%- endmacro %}

{% macro known(lines, columns, most) -%}
-- A row is one of the commonest values that an exclusion could name.
SELECT known
FROM (
{% for column in columns %}
    {% if not loop.first %}UNION ALL {% endif %}SELECT {{ column | id }} AS known FROM {{ lines.relation }} AS line
{% endfor %}
) AS candidate
WHERE known IS NOT NULL
GROUP BY known
ORDER BY count(*) DESC, known
LIMIT {{ most }}
{%- endmacro %}

{% macro in_several_categories(items) %}
-- The one row counts the items that were sold in several categories.
SELECT count(*) FROM {{ items }} WHERE id IS NULL
{% endmacro %}
