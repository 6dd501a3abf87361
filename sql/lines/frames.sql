{% import "lines/_columns.sql" as read %}

{% macro stored(frames) %}
-- A row is one of a lookup table that came as a DataFrame, as it is stored.
{% for setting, frame in frames.items() %}
SELECT
    {{ setting }} AS setting,
    {{ frame.columns | map(attribute="name") | list }} AS column_names,
    {% set cells %}{% for column in frame.columns %}{{ read.id(column) }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    {{ d.array(cells) }} AS cells
FROM {{ frame.relation }} AS line{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
{% endmacro %}

{% macro of_run(results, run_id, setting) %}
-- A row is one of the DataFrame that a run had for this setting.
SELECT column_names, cells
FROM {{ results.table("stored_frames") }}
WHERE run_id = {{ run_id }} AND setting = {{ setting }}
{% endmacro %}
