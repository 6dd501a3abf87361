{% from "recommend/_ranking.sql" import best, voted, voters %}
{% from "recommend/customers/_history.sql" import candidates, carts_with_owners, explained %}
-- A row is an item recommended for a cart, by its votes and by the habits of the cart's customer.
WITH {{ carts_with_owners(recommender, habits, carts, part, parts) }},
{{ voters(stored=stored_voters) }},
{{ voted(many_carts=true) }},
{{ candidates(habits, recommender.top) }},
scored AS (
    SELECT
        cart, id,
        CASE WHEN {{ weight }} * share > by_votes THEN 'history' ELSE 'rule' END AS source,
        {{ d.round("(by_votes + %s * share)" % d.literal(weight), 12) }} AS score,
        CASE WHEN {{ weight }} * share <= by_votes THEN best_rule END AS best_rule
    FROM candidate
),
{{ best(recommender.top, many_carts=true) }}
{{ explained(habits) }}
