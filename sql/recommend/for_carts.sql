{% from "recommend/_ranking.sql" import ranking %}
{% from "recommend/_run.sql" import run_item %}
-- A row is an item recommended for a cart.
WITH {{ run_item(recommender) }},
given AS (
    SELECT cart, item FROM {{ carts }} WHERE cart % {{ parts }} = {{ part }}
),
run_rule AS (
{{ recommender.rules }}
),
{{ ranking(recommender.top, many_carts=true) }}
SELECT * FROM recommended
