{% import "changes/_compare.sql" as compare %}
{% from "changes/_segment_moves.sql" import segment_moves %}
{% set pair = compare.pairs(run.kind, results.table, "later.run_id = %d" % run.run_id, earlier.run_id if earlier else none) %}
-- A row is a change between two runs. `sort` names it as closely as is known.
SELECT *, {% if show == "rules" %}coalesce(cause, change){% else %}change{% endif %} AS sort
FROM (
{{ compare.rule_changes(pair, results.table) if show == "rules" else segment_moves(pair, results.table) }}
) AS changed
{% if only %}
WHERE change IN ({{ only | join }}){% if show == "rules" %} OR cause IN ({{ only | join }}){% endif +%}
{% endif %}
