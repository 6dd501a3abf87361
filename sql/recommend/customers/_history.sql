{% from "recommend/_ranking.sql" import held, known, listed, recommendation %}
{% from "recommend/_run.sql" import inputs %}

{#
The first CTEs for one part of the carts: those of recommend/_ranking.sql up to `held`, and `owner` (cart, customer,
size, visits) for the carts whose customer has a history. `carts` is a Carts.
#}
{% macro carts_with_owners(recommender, habits, carts, part, parts) -%}
{{ inputs(recommender, carts.lines, part, parts) }},
{{ known() }},
{{ held() }},
owner AS {{ d.materialized }} (
    SELECT cart, customer, size, visits
    FROM (SELECT cart, count(*) AS size FROM held GROUP BY cart) AS sized
    JOIN {{ carts.owners }} AS named USING (cart)
    JOIN (SELECT customer, customer_key, visits FROM {{ habits.histories.table }} WHERE visit = 1) AS shopper USING (customer_key)
)
{%- endmacro %}

{# `candidate` has the items that a cart's rules or its owner's habits could bring into the first `top`. Needs `rule_totals`. #}
{% macro candidates(habits, top) -%}
candidate AS (
    SELECT cart, id, best_rule, power(rule_total / 1e15, {{ d.ratio("1", "3") }}) AS by_rules, coalesce(share, 0) AS share
    FROM rule_totals
    LEFT JOIN owner USING (cart)
    LEFT JOIN {{ habits.table }} AS habit USING (customer, id)
    UNION ALL
    SELECT cart, id, NULL, 0, share
    FROM {{ habits.table }} AS habit
    JOIN owner USING (customer)
    WHERE place <= size + {{ top }} AND id IN (SELECT id FROM known WHERE offered)
        AND NOT {{ listed("rule_totals", "owner.cart", "habit.id", true) }}
)
{%- endmacro %}

{# The end of the query: `recommended`, with each reason in words. The caller may give that of a best-seller. #}
{% macro explained(habits, popular="'a best-seller'") -%}
SELECT
    cart, {{ recommendation }},
    CASE
        WHEN source = 'rule' THEN 'goes with ' || {{ d.join }}(lhs_labels, ' + ')
        WHEN source = 'best_seller' THEN {{ popular | sql }}
        WHEN visits = 1 THEN 'bought on their only visit'
        WHEN recent_purchases > 0 AND {{ habits.histories.end is not none }}
            THEN concat('bought on ', recent_purchases, ' of their last ', recent_visits, ' visits')
        ELSE concat('bought on ', purchases, ' of their ', visits, ' visits')
    END AS reason
FROM recommended
LEFT JOIN owner USING (cart)
LEFT JOIN {{ habits.table }} AS habit USING (customer, id)
{%- endmacro %}
