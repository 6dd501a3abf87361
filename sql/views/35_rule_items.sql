{% from "db/_encoding.sql" import decoded %}
{% from "views/_rules.sql" import rule_id %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is an item on one side of a rule.
{% call history_and_current(results, "rule_items") %}
SELECT name, run_id, rule_id, side, part.item, kind, coalesce(label, part.item) AS label
FROM (
{% for side in ("lhs", "rhs") %}
    SELECT
        name, run_id, {{ rule_id("lhs", "rhs") }} AS rule_id,
        {{ side }} AS side, unnest({{ decoded(side | id) }}) AS item
    FROM stored_rules{% if loop.first %} UNION ALL{% endif +%}
{% endfor %}
) AS part
JOIN (SELECT run_id, {{ d.exact_text("item") }} AS item, kind, label FROM stored_items) AS known USING (run_id, item)
{% endcall %}
