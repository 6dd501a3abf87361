{# The size of the search for what is bought next. `firsts` is the table of first_purchases.sql. #}

{% macro items_by_customers(firsts) %}
-- A row counts the products that have one number of customers.
SELECT customers, count(*) AS items, max(full_windows) AS full_windows
FROM (SELECT count(*) AS customers, count(until) AS full_windows FROM {{ firsts }} GROUP BY id) AS product
GROUP BY customers
{% endmacro %}

{% macro of_common_items(firsts, least) %}
-- A row is a first purchase of a product that has enough customers to be in a rule.
SELECT * FROM {{ firsts }} WHERE id IN (SELECT id FROM {{ firsts }} GROUP BY id HAVING count(*) >= {{ least }})
{% endmacro %}

{% macro pairs_to_compare(firsts) %}
-- The one row counts the pairs of first purchases by one customer.
SELECT CAST(coalesce(sum(items * items), 0) AS BIGINT) AS pairs
FROM (SELECT count(*) AS items FROM {{ firsts }} GROUP BY customer) AS customer
{% endmacro %}
