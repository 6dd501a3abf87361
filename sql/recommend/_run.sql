{# The CTE run_item that recommend/_ranking.sql starts from. #}
{% macro run_item(recommender) -%}
run_item AS (
    SELECT *, {% if recommender.without %}item NOT IN ({{ recommender.without | join }}){% else %}TRUE{% endif %} AS offered
    FROM (
{{ recommender.items }}
    ) AS item
)
{%- endmacro %}
