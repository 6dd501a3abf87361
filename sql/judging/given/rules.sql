{% from "db/_encoding.sql" import encoded %}
{% from "mining/_itemsets.sql" import all_levels %}

{% macro listed(members) %}
-- A row is a given rule, with its sides as they would be stored. `fault` is the verdict of one that cannot be tested.
WITH member AS {{ d.materialized }} (
    SELECT number, side, {{ d.exact_text("code") }} AS code, label, CAST(id AS INTEGER) AS id, nullif(fault, '') AS fault
    FROM {{ members }}
),
side AS {{ d.materialized }} (
    SELECT number, side, {{ encoded(d.sorted_list("code")) }} AS codes, {{ encoded(d.list_by("label", "code")) }} AS labels
    FROM member
    GROUP BY number, side
),
whole AS (
    SELECT number, min(fault) AS fault, {{ encoded(d.sorted_list("code")) }} AS codes, {{ d.sort_down(d.list("id")) }} AS items
    FROM member
    GROUP BY number
)
SELECT
    number, fault, whole.codes, items,
    coalesce(lhs.codes, '') AS lhs, rhs.codes AS rhs, coalesce(lhs.labels, '') AS lhs_labels, rhs.labels AS rhs_labels
FROM whole
JOIN (SELECT * FROM side WHERE side = 'rhs') AS rhs USING (number)
LEFT JOIN (SELECT * FROM side WHERE side = 'lhs') AS lhs USING (number)
{% endmacro %}

{% macro of_size(given, size, longer) %}
-- A row is an itemset of {{ size }} items: that of a given rule, or one of the `longer` itemsets less an item.
SELECT DISTINCT items
FROM (
    SELECT items FROM {{ given }} WHERE fault IS NULL AND {{ d.len }}(items) = {{ size }}
{% if longer %}
    UNION ALL
    SELECT {{ d.head("items", "kept") }} || {{ d.tail("items", "kept + 2") }}
    FROM (SELECT items, {{ d.count_up(size + 1) }} AS kept FROM {{ longer }}) AS longer
{% endif %}
) AS itemset
{% endmacro %}

{% macro to_count(levels) %}
-- A row is a part of a given rule.
SELECT row_number() OVER (ORDER BY items) AS key, items
FROM (
{% for level in levels %}
    SELECT items FROM {{ level }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
) AS itemset
{% endmacro %}

{% macro in_baskets(given, frequent) %}
-- A row is a rule whose items are together in some basket, in the form of a mined one.
WITH itemset AS {{ d.materialized }} (
{{ all_levels(frequent, "id, codes, count") }}
)
SELECT whole.id AS itemset, size, lhs.id AS lhs, rhs.id AS rhs, whole.count
FROM (SELECT DISTINCT codes, lhs, rhs, {{ d.len }}(items) AS size FROM {{ given }} WHERE fault IS NULL) AS rule
JOIN itemset AS whole ON whole.codes = rule.codes
JOIN itemset AS lhs ON lhs.codes = rule.lhs
JOIN itemset AS rhs ON rhs.codes = rule.rhs
{% endmacro %}
