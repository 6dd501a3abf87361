{# Ways to read a table or a query. #}

{% macro all_rows(table) %}
SELECT * FROM {{ table }}
{% endmacro %}

{# The query may start or end in a comment. #}
{% macro bracketed(query) %}
(
{{ query }}
)
{% endmacro %}

{% macro no_rows(relation) %}
-- No row: only the columns are asked for.
SELECT * FROM {{ relation }} AS described LIMIT 0
{% endmacro %}
