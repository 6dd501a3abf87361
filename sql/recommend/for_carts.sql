{% from "recommend/_ranking.sql" import ranking, recommendation %}
{% from "recommend/_run.sql" import inputs %}
-- A row is an item recommended for a cart.
WITH {{ inputs(recommender, carts.lines, part, parts) }},
{{ ranking(recommender.top, many_carts=true, stored_scores=stored_scores) }}
SELECT cart, {{ recommendation }} FROM recommended
