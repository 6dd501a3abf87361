{% from "mining/_focus.sql" import named %}
{% from "mining/_rules.sql" import confident %}
{% set left = size - rhs_size + 1 %}
-- A row is a rule of {{ size }} items with {{ rhs_size }} on the right. Moving an item to the right never raises confidence, so each
-- comes from a rule that passed. Items move in order, from `position` on, so that each rule is made once.
CREATE OR REPLACE TEMP TABLE {{ work("rules", size, rhs_size) }} AS
WITH moved AS (
    SELECT
        rule.itemset, rule.count, rule.rhs, rule.position AS first_movable,
        unnest([{% for p in range(1, left + 1) %}lhs.s{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS lhs,
        unnest([{% for p in range(1, left + 1) %}lhs.i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS item,
        unnest({{ range(1, left + 1) | list }}) AS position
    FROM {{ work("rules", size, rhs_size - 1) }} AS rule
    JOIN {{ work("level", left) }} AS lhs ON lhs.id = rule.lhs
)
SELECT moved.itemset, moved.count, moved.lhs, rhs.id AS rhs, moved.position
FROM (SELECT * FROM moved WHERE position >= first_movable) AS moved
JOIN {{ work("level", left - 1) }} AS lhs ON lhs.id = moved.lhs
JOIN {{ work("level", rhs_size) }} AS rhs ON rhs.s{{ rhs_size }} = moved.rhs AND rhs.i{{ rhs_size }} = moved.item
WHERE {{ confident("moved.count", "lhs.count", confidence) }}
{% if rhs %}
    AND {{ named("moved.item", "rhs") }}
{% endif %}
