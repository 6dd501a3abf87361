{% from "mining/focus.sql" import is_named %}

{% macro carts(lines, cart_codes) %}
-- A row is a cart.
SELECT DISTINCT {{ lines.basket_key | join }} FROM {{ cart_codes }}
{% endmacro %}

{% macro excluded_items(search) %}
-- A row is an item that --exclude keeps out of the rules, and so out of the best-sellers too.
SELECT code AS item FROM {{ search.baskets.items }} WHERE {{ is_named(search.named, "id", "exclude") }}
{% endmacro %}
