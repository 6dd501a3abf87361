{% from "recommend/_ranking.sql" import known, scored_rules %}
{% from "recommend/_run.sql" import run_item, run_rule %}
-- A row is a rule with its score, for all the parts of a table of carts.
WITH {{ run_item(recommender) }},
{{ run_rule(recommender) }},
{{ known() }},
{{ scored_rules(many_carts=true) }}
SELECT * FROM scored_rule
