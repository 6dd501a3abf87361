{% from "db/_encoding.sql" import decoded, encoded %}
{% from "judging/_keys.sql" import item_key %}
-- A row is a rule of any group or of the whole, with its sides as ids and keys of the whole run.
WITH rule AS {{ d.materialized }} (
{% for table in tables %}
    SELECT DISTINCT lhs, rhs FROM {{ table }} AS rule{% if not loop.last %} UNION{% endif +%}
{% endfor %}
),
member AS (
    SELECT codes, {{ d.unnest }}({{ decoded("codes") }}) AS code
    FROM (SELECT lhs AS codes FROM rule UNION SELECT rhs FROM rule) AS side
),
side AS {{ d.materialized }} (
    SELECT
        codes, {{ d.list }}(id) AS items, bit_xor({{ item_key("id") }}) AS key,
        {{ encoded(d.list_by("coalesce(label, code)", "code")) }} AS labels
    FROM member
    JOIN {{ items }} USING (code)
    GROUP BY codes
{% if fees %}
    HAVING NOT bool_or(code IN ({{ fees | join }}))
{% endif %}
)
SELECT
    rule.lhs, rule.rhs, lhs_side.items AS lhs_items, rhs_side.items AS rhs_items,
    lhs_side.labels AS lhs_labels, rhs_side.labels AS rhs_labels,
    lhs_side.key AS lhs_key, rhs_side.key AS rhs_key, {{ d.xor }}(lhs_side.key, rhs_side.key) AS both_key
FROM rule
JOIN side AS lhs_side ON lhs_side.codes = rule.lhs
JOIN side AS rhs_side ON rhs_side.codes = rule.rhs
