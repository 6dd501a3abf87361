{% from "mining/_holders.sql" import holders %}
-- A row is a basket that holds the left side of a rule.
WITH named AS (
    SELECT id, code IN ({{ lhs | join }}) AS on_left FROM {{ baskets.items }} WHERE code IN ({{ (lhs + rhs) | join }})
),
-- An itemset that has lost an item to changed lines is shorter than `holders` asks for.
left_side AS (SELECT 0 AS key, {{ d.list }}(id) AS items FROM named WHERE on_left),
both_sides AS (SELECT 0 AS key, {{ d.list }}(id) AS items FROM named),
numbered AS {{ d.materialized }} (SELECT rowid AS basket, * FROM {{ baskets.table }}),
entry AS {{ d.materialized }} (
    SELECT basket, item
    FROM (SELECT basket, {{ d.unnest }}(items) AS item FROM numbered) AS entry
    WHERE item IN (SELECT id FROM named)
),
with_lhs AS (
    SELECT e1.basket FROM {{ holders("left_side", "entry", lhs | length, lhs | length) }}
),
with_both AS (
    SELECT e1.basket FROM {{ holders("both_sides", "entry", size, size) }}
)
SELECT
{% for name in key_names %}
    {{ baskets.key[loop.index0] }} AS {{ name | id }},
{% endfor %}
    with_both.basket IS NOT NULL AS has_rhs
FROM numbered
JOIN with_lhs ON with_lhs.basket = numbered.basket
LEFT JOIN with_both ON with_both.basket = numbered.basket
ORDER BY {{ range(1, key_names | length + 1) | join }}
