{% from "views/_rules.sql" import judged_figures, rule_columns %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is a rule of the short list, best first.
{% call history_and_current(results, "top_rules") %}
SELECT
    {{ rule_columns() }},
    {{ judged_figures() }}
FROM stored_verdicts AS stored
WHERE rank IS NOT NULL
ORDER BY run_id ASC, rank ASC
{% endcall %}
