{#
Which runs are compared, for the views rule_changes and segment_moves and for basket diff. `table` gives a table's name.
#}

{# A row is a published run of one kind, with the run before it. `runs` is a condition on run_id. #}
{% macro pairs(kind, table, runs, earlier=none) -%}
SELECT
    later.name,
    later.run_id,
    earlier.run_id AS earlier_run_id
FROM (
    SELECT run_id, name, lag(run_id) OVER (PARTITION BY {{ d.exact_text("name") }} ORDER BY run_id ASC) AS run_before
    FROM {{ table("stored_runs") }}
    WHERE kind = {{ kind }} AND status = 'published'
) AS later
JOIN {{ table("stored_runs") }} AS earlier ON earlier.run_id = {{ earlier or ("later.run_before" | sql) }}
WHERE {{ runs | sql }}
{%- endmacro %}
