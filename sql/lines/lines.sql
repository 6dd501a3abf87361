{#
A row is an order line; none is left out yet.

basket_1, basket_2, ...  the basket key, in types that are cheap to group by
has_basket               whether no part of that key is NULL or blank
item                     the item as text, after merging; NULL where blank
item_key                 the same, cheaper to read: it may be blank, and need not be text
attribute_1, ...         the code of each attribute
quantity, amount, label, customer, time, store: only where the lines have that role. amount is the line's value.
line_outcome, order_outcome: where there are statuses, what they say of the line and of its whole order.
The columns of `extra` are added as text, and those of `numbers` as doubles.
#}
{% import "lines/_columns.sql" as read %}
{% from "lines/_outcome.sql" import outcome %}
{% macro key(column) %}{% if column is sameas day %}CAST({{ read.time(clock) }} AS DATE){% else %}{{ read.key(column) }}{% endif %}{% endmacro %}
(
    SELECT
{% for column in roles.basket %}
        {{ key(column) }} AS basket_{{ loop.index }},
{% endfor %}
        NOT ({% for column in roles.basket %}{{ read.missing(column, key(column)) }}{% if not loop.last %} OR {% endif %}{% endfor %}) AS has_basket,
{% if roles.label %}
        {% if merged_codes %}CASE WHEN merged.names_item THEN {{ read.text(roles.label) }} END{% else %}{{ read.text(roles.label) }}{% endif %} AS label,
{% endif %}
{% if roles.quantity %}
        {{ read.quantity(roles.quantity) }} AS quantity,
{% endif %}
{% if roles.amount %}
        {{ read.money(roles.amount) }} AS amount,
{% elif roles.price %}
        {{ read.money(roles.price) }}{% if roles.quantity %} * CASE WHEN NOT {{ read.is_barcode(roles.quantity) }} THEN {{ read.number(roles.quantity) }} END{% endif %} AS amount,
{% endif %}
{% if roles.customer %}
        {{ read.id(roles.customer) }} AS customer,
{% endif %}
{% if roles.time %}
        {{ read.time(clock) }} AS time,
{% endif %}
{% if roles.store %}
        {{ read.id(roles.store) }} AS store,
{% endif %}
{% for attribute in attributes %}
        {{ attribute.name ~ "=" }} || {% if attribute.column is none %}{{ d.time_part(read.time(clock), attribute.name) }}{% else %}{{ read.id(attribute.column) }}{% endif %} AS attribute_{{ loop.index }},
{% endfor %}
{% for name, column in extra.items() %}
        {{ read.id(column) }} AS {{ name | id }},
{% endfor %}
{% if statuses %}
        {{ outcome(statuses | rejectattr("of_order")) }} AS line_outcome,
        {{ outcome(statuses | selectattr("of_order")) }} AS order_outcome,
{% endif %}
{% for name, column in numbers.items() %}
        {{ read.figure(column) }} AS {{ name | id }},
{% endfor %}
{% if merged_codes %}
        merged.item AS item_key,
        merged.item
    FROM {{ relation }} AS line
    LEFT JOIN {{ merged_codes }} AS merged ON merged.code = {{ read.text(roles.item) }}
{% else %}
        {{ read.key(roles.item) }} AS item_key,
        {{ read.id(roles.item) }} AS item
    FROM {{ relation }} AS line
{% endif %}
)
