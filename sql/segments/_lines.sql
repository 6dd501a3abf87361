{# Why a line is left out of the features; NULL if it is not. #}
{% macro reason(lines, as_of) -%}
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
        END
{%- endmacro %}

{% macro is_kept(lines, as_of) %}{{ reason(lines, as_of) }} IS NULL{% endmacro %}
