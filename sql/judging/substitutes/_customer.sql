{# Baskets without a customer are pooled, as the customer -1. So are all, where no customer comes twice. #}
{% macro customer(shoppers) -%}
{% if shoppers.any_return %}CASE WHEN known THEN shopper.buyer_id ELSE -1 END{% else %}-1{% endif %}
{%- endmacro %}
