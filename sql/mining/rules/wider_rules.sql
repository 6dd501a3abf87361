{% from "mining/focus.sql" import is_named %}
{% from "mining/_rules.sql" import confident %}
{% set left = size - rhs_size + 1 %}
-- A row is a rule of {{ size }} items with {{ rhs_size }} on the right. Moving an item to the right never raises confidence, so each
-- comes from a rule that passed. Items move in order, from `position` on, so that each rule is made once.
WITH moved AS (
    SELECT
        rule.itemset, rule.count, rule.rhs, moving AS position,
        CASE moving {% for p in range(1, left + 1) %}WHEN {{ p }} THEN lhs.s{{ p }} {% endfor %}END AS lhs,
        CASE moving {% for p in range(1, left + 1) %}WHEN {{ p }} THEN lhs.i{{ p }} {% endfor %}END AS item
    FROM (SELECT *, {{ d.unnest }}({{ range(1, left + 1) | list }}) AS moving FROM {{ narrower }}) AS rule
    JOIN {{ frequent.table(left) }} AS lhs ON lhs.id = rule.lhs
    WHERE moving >= rule.position
)
SELECT moved.itemset, moved.count, moved.lhs, rhs.id AS rhs, moved.position
FROM moved
JOIN {{ frequent.table(left - 1) }} AS lhs ON lhs.id = moved.lhs
JOIN {{ frequent.table(rhs_size) }} AS rhs ON rhs.s{{ rhs_size }} = moved.rhs AND rhs.i{{ rhs_size }} = moved.item
WHERE {{ confident("moved.count", "lhs.count", confidence) }}
{% if named.rhs %}
    AND {{ is_named(named, "moved.item", "rhs") }}
{% endif %}
