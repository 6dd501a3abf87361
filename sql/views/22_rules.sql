{% from "views/_rules.sql" import rule_columns %}
{% from "views/_runs.sql" import history_and_current %}
-- A row is a rule that meets its run's settings.
{% call history_and_current(results, "rules") %}
SELECT
    {{ rule_columns() }}
FROM stored_rules AS stored
{% endcall %}
