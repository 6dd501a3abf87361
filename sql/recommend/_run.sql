{# The CTE run_item that recommend/_ranking.sql starts from. #}
{% macro run_item(recommender) -%}
run_item AS (
    SELECT *, NOT excluded{% if recommender.without %} AND item NOT IN ({{ recommender.without | join }}){% endif %} AS offered
    FROM (
{{ recommender.items }}
    ) AS item
)
{%- endmacro %}
