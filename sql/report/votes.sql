{% from "recommend/_ranking.sql" import ranking %}
{% from "recommend/_run.sql" import run_item %}
-- A row is a rule with the vote that it casts in a recommendation, strongest first.
WITH {{ run_item(recommender) }},
given AS (
    SELECT 1 AS cart, CAST(NULL AS TEXT) AS item
),
run_rule AS (
    SELECT *
    FROM (
{{ recommender.rules }}
    ) AS rule
    WHERE {{ d.len }}({{ d.split }}(lhs, chr(31))) <= {{ longest }}
),
{{ ranking(recommender.top) }}
SELECT {{ d.split }}(lhs, chr(31)) AS lhs, rhs, vote, count, lhs_count
FROM numbered
ORDER BY number
LIMIT {{ most }}
