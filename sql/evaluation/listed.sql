{% macro times(basket_times) %}
-- The one row counts the baskets, and those with a time.
SELECT count(*) AS baskets, count(time) AS timed FROM {{ basket_times }}
{% endmacro %}

{% macro carts(test_items) %}
-- A row is a product that the recommender gets to see. Categories would give the hidden one away.
SELECT cart, item FROM {{ test_items }} WHERE in_trial AND NOT hidden
{% endmacro %}
