{% from "recommend/_ranking.sql" import best, rule_totals, scored_rules %}
{% from "recommend/customers/_history.sql" import candidates, carts_with_owners, explained %}
-- A row is an item recommended for a cart, by the rules and by the habits of the cart's customer.
WITH {{ carts_with_owners(recommender, habits, carts, part, parts) }},
{{ scored_rules(stored=stored_scores) }},
{{ rule_totals(many_carts=true) }},
{{ candidates(habits, recommender.top) }},
scored AS (
    SELECT
        cart, id,
        CASE WHEN {{ weight }} * share > by_rules THEN 'history' ELSE 'rule' END AS source,
        {{ d.round("(by_rules + %s * share)" % d.literal(weight), 12) }} AS score,
        CASE WHEN {{ weight }} * share <= by_rules THEN best_rule END AS best_rule
    FROM candidate
),
{{ best(recommender.top, many_carts=true) }}
{{ explained(habits) }}
