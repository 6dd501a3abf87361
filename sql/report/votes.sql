{% from "db/_encoding.sql" import decoded %}
{% from "recommend/_ranking.sql" import ranking %}
{% from "recommend/_run.sql" import run_item %}
-- A row is a rule with the score that it adds to a recommendation, strongest first.
WITH {{ run_item(recommender) }},
given AS (
    SELECT 1 AS cart, CAST(NULL AS TEXT) AS item
),
run_rule AS (
    SELECT *
    FROM (
{{ recommender.rules }}
    ) AS rule
    WHERE {{ d.len }}({{ decoded("lhs") }}) <= {{ longest }}
),
{{ ranking(recommender.top) }}
SELECT {{ decoded("lhs") }} AS lhs, rhs, rule_score AS vote, count, lhs_count
FROM numbered
WHERE side NOT IN (SELECT side FROM side_item JOIN known USING (id) WHERE excluded)
ORDER BY number
LIMIT {{ most }}
