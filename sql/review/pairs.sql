{# Pairs of items as rules. `pairs` is a Pairs unless a macro says otherwise, and `contents` a Contents. #}

{% macro tests(pairs) %}
-- The one row counts the pairs that are tested, whether or not they share a basket.
SELECT
    (SELECT count(*) FROM {{ pairs.lhs }} AS lhs) * (SELECT count(*) FROM {{ pairs.rhs }} AS rhs)
    - {% if pairs.skipped %}{{ pairs.skipped.rows }}{% else %}(SELECT count(*) FROM {{ pairs.lhs }} AS lhs JOIN {{ pairs.rhs }} AS rhs USING (id)){% endif +%}
{% endmacro %}

{% macro each_with_each(contents, pairs) %}
{# A row is a tested pair, with the baskets that hold both. #}
(
    SELECT *
    FROM (
        SELECT one.item AS lhs, other.item AS rhs, count(*) AS count
        FROM (SELECT basket, item FROM {{ contents.entries }} AS entry JOIN {{ pairs.rhs }} AS wanted ON wanted.id = entry.item) AS other
        JOIN (SELECT basket, item FROM {{ contents.entries }} AS entry JOIN {{ pairs.lhs }} AS wanted ON wanted.id = entry.item) AS one USING (basket)
        GROUP BY one.item, other.item
    ) AS pair
    WHERE lhs <> rhs
{% if pairs.skipped %}
        AND NOT EXISTS (SELECT 1 FROM {{ pairs.skipped }} AS skipped WHERE skipped.lhs = pair.lhs AND skipped.rhs = pair.rhs)
{% endif %}
)
{% endmacro %}

{% macro as_listed(contents, pairs) %}
{# The same, for a table of pairs. #}
(
    SELECT lhs, rhs, count(*) AS count
    FROM {{ pairs }} AS pair
    JOIN {{ contents.entries }} AS one ON one.item = lhs
    JOIN {{ contents.entries }} AS other ON other.basket = one.basket AND other.item = rhs
    GROUP BY lhs, rhs
)
{% endmacro %}

{% macro counted(together, baskets) %}
-- A row is a pair that shares more baskets than chance would give it. A single basket proves nothing.
SELECT together.*
FROM {{ together }} AS together
JOIN {{ baskets.items }} AS one ON one.id = together.lhs
JOIN {{ baskets.items }} AS other ON other.id = together.rhs
WHERE together.count > 1 AND together.count * {{ baskets.count }} > one.count * other.count
{% endmacro %}

{% macro itemsets(counted, baskets) %}
-- A row is a pair, or an item of one, with its count.
SELECT CAST(rarer AS BIGINT) * {{ baskets.codes.item_ids }} + commoner AS key, {{ d.array("rarer, commoner") }} AS items, count
FROM (SELECT DISTINCT greatest(lhs, rhs) AS rarer, least(lhs, rhs) AS commoner, count FROM {{ counted }}) AS pair
UNION ALL
SELECT -1 - id, {{ d.array("id") }}, count
FROM {{ baskets.items }}
WHERE id IN (SELECT lhs FROM {{ counted }} UNION ALL SELECT rhs FROM {{ counted }})
{% endmacro %}

{% macro counts(itemsets) %}
-- A row is the count of an itemset.
SELECT key, count FROM {{ itemsets }}
{% endmacro %}

{% macro rules(counted, level) %}
-- A row is a rule.
SELECT itemset.id AS itemset, 2 AS size, CAST(lhs AS BIGINT) AS lhs, CAST(rhs AS BIGINT) AS rhs, pair.count
FROM {{ counted }} AS pair
JOIN {{ level }} AS itemset ON i1 = greatest(lhs, rhs) AND i2 = least(lhs, rhs)
{% endmacro %}

{% macro trusted(verdicts) %}
-- A row is a rule that passed every test. Each side has a manager of its own, so a mirror counts too.
SELECT * FROM {{ verdicts }} WHERE verdict IN ('top', 'mirror')
{% endmacro %}

{% macro kept(rules, verdicts) %}
{# A row is a rule whose items have a trusted one. #}
(SELECT * FROM {{ rules }} WHERE itemset IN (SELECT itemset FROM {{ verdicts }}))
{% endmacro %}

{% macro entries(baskets) %}
-- A row is an item in a basket, where the lines have no prices.
SELECT basket, item, CAST(NULL AS DECIMAL(18, 6)) AS value
FROM (SELECT rowid AS basket, {{ d.unnest }}(items) AS item FROM {{ baskets.table }}) AS entry
{% endmacro %}

{% macro ids(table, condition="TRUE") %}
{# A row is an item's id. #}
(SELECT id FROM {{ table }} AS listed WHERE {{ condition | sql }})
{% endmacro %}
