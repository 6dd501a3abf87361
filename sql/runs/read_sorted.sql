{% macro rows(view, columns, run_id, conditions, order, limit) %}
-- A row is one of a run's rules, itemsets or pairs, best first.
SELECT {{ columns | map("id") | join }}
FROM {{ view }} AS listed
WHERE run_id = {{ run_id }}
{% for condition in conditions %}
    AND ({{ condition }})
{% endfor %}
ORDER BY {{ order | join }}
{% if limit %}
LIMIT {{ limit }}
{% endif %}
{% endmacro %}

{# Conditions. #}

{% macro equals(column, value) %}{{ column | id }} = {{ value }}{% endmacro %}

{% macro any_of(conditions) %}{{ conditions | join(" OR ") }}{% endmacro %}

{% macro is_among(column, codes) %}{{ column | id }} IN ({{ codes | join }}){% endmacro %}

{# One code needs no subquery, which is far slower. #}
{% macro list_has(column, code) %}{{ d.has(column | id, d.literal(code)) }}{% endmacro %}

{% macro list_has_any(column, codes) %}
EXISTS (SELECT 1 FROM unnest({{ column | id }}) AS member (code) WHERE code IN ({{ codes | join }}))
{% endmacro %}

{# Sort keys. #}

{% macro lowest_first(column) %}{{ column | id }} ASC NULLS LAST{% endmacro %}

{% macro highest_first(column) %}{{ column | id }} DESC NULLS LAST{% endmacro %}

{% macro trusted_first() %}rank IS NULL{% endmacro %}

{% macro rare_last(least_count) %}count < {{ least_count }}{% endmacro %}
