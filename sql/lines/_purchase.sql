{# The one meaning of a purchase, a refund and its value. #}

{# A line's money, below zero for a refund: some tills write a return's amount without its sign. Decimals sum alike in any order. #}
{% macro line_money(roles) -%}
{{ d.try_decimal("CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END" if roles.quantity else "amount", 6) }}
{%- endmacro %}

{# What a line adds to its purchase: money, or failing that units. #}
{% macro line_value(lines) -%}
{% if lines.is_priced %}{{ line_money(lines.roles) }}{% elif lines.roles.quantity %}quantity{% else %}1{% endif %}
{%- endmacro %}

{# Whether a line buys its item, at a known price. Such lines cannot undo each other. `value` is its line_value. #}
{% macro is_plain_sale(lines, value) -%}
{{ "quantity > 0" | sql if lines.roles.quantity else "TRUE" | sql }}{% if lines.is_priced %} AND amount >= 0 AND {{ value | sql }} IS NOT NULL{% endif %}
{%- endmacro %}

{#
Over the lines of one item on one invoice: whether the item was bought. The quantity decides. Without one the money
does, and a gift counts as bought.
#}
{% macro is_bought(roles) -%}
{% if roles.quantity -%}
sum(quantity) > 0
{%- elif roles.price or roles.amount -%}
coalesce(sum({{ line_money(roles) }}) > 0 OR min(amount) >= 0, TRUE)
{%- else -%}
TRUE
{%- endif %}
{%- endmacro %}
