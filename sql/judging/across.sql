{# `basket rules --across`. #}
{% from "judging/_categories.sql" import item_categories %}

{% macro levels(results, run_id) %}
-- A row is a level of a run's catalogue, narrowest first.
SELECT level FROM {{ results.table("stored_item_categories") }} WHERE run_id = {{ run_id }} GROUP BY level, depth ORDER BY depth
{% endmacro %}

{% macro condition(results, run_id, rules, level, with_hierarchy) %}
{# Whether both sides of a rule have a category at `level`, and share none. #}
{% set catalogue %}(SELECT * FROM {{ results.table("stored_item_categories") }} WHERE run_id = {{ run_id }}){% endset %}
rule_id IN (
    SELECT rule_id
    FROM (
        SELECT rule_id, bool_or(on_left) AS on_left, bool_or(NOT on_left) AS on_right
        FROM (
            SELECT rule_id, TRUE AS on_left, unnest(lhs) AS item FROM {{ rules }} WHERE run_id = {{ run_id }}
            UNION ALL
            SELECT rule_id, FALSE AS on_left, unnest(rhs) AS item FROM {{ rules }} WHERE run_id = {{ run_id }}
        ) AS member
        JOIN ({{ item_categories(catalogue, with_hierarchy) }}) AS placed USING (item)
        WHERE level = {{ level }}
        GROUP BY rule_id, category
    ) AS category
    GROUP BY rule_id
    HAVING bool_or(on_left) AND bool_or(on_right) AND NOT bool_or(on_left AND on_right)
)
{% endmacro %}
