{% from "recommend/_ranking.sql" import known, voters %}
{% from "recommend/_run.sql" import run_item, run_rule %}
-- A row is a rule with its vote, for all the parts of a table of carts.
WITH {{ run_item(recommender) }},
{{ run_rule(recommender) }},
{{ known() }},
{{ voters(many_carts=true) }}
SELECT * FROM voter
