{% from "db/_encoding.sql" import decoded %}
{% from "recommend/_ranking.sql" import ranking, recommendation %}
{% from "recommend/_run.sql" import run_item %}
-- A row is an item recommended for one cart, best first.
WITH {{ run_item(recommender) }},
given AS (
    SELECT 1 AS cart, {{ d.unnest }}(CAST({{ cart + [none] }} AS {{ d.text }}[])) AS item
),
run_rule AS (
    SELECT *
    FROM (
{{ recommender.rules }}
    ) AS rule
    WHERE CAST({{ cart }} AS {{ d.text }}[]) @> {{ decoded("lhs") }}
),
{{ ranking(recommender.top) }}
SELECT {{ recommendation }} FROM recommended ORDER BY rank
