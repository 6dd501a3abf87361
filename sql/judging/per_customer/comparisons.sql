{% from "mining/_itemsets.sql" import listed %}

{% macro passed(size_tests, examined, about_controls) %}
-- A row is a comparison of a rule that has passed all tests so far, with the model that gives its chances.
WITH surviving AS (
    SELECT rule FROM {{ size_tests }} GROUP BY rule HAVING bool_and(proven) AND {{ d.round("max(log_p)", 6) }} <= min(log_limit)
),
{% if about_controls %}
about AS (
    SELECT rule, bit_or(bit) AS skipped
    FROM (SELECT rule, {{ d.unnest }}(lhs_items || rhs_items) AS item FROM {{ examined }}) AS member
    JOIN {{ about_controls }} USING (item)
    GROUP BY rule
),
{% endif %}
compared AS (
    SELECT
        comparison, rule, itemset, test.lhs, shorter AS base, shorter_itemset AS whole, expected, variance, count, disjoint_count,
        CASE WHEN shorter < 0 AND test.rhs_slots > 0 THEN added ELSE 0 END AS filled_slots,
        {% if about_controls %}coalesce(skipped, 0){% else %}0{% endif %} AS skipped
    FROM {{ size_tests }} AS test
    JOIN surviving USING (rule)
    JOIN {{ examined }} AS examined USING (rule)
{% if about_controls %}
    LEFT JOIN about USING (rule)
{% endif %}
)
SELECT *, CAST(dense_rank() OVER (ORDER BY whole, base, skipped) AS INTEGER) AS model FROM compared
{% endmacro %}

{% macro models(comparisons) %}
-- A row is a model that some comparison needs.
SELECT DISTINCT model, base, whole, skipped FROM {{ comparisons }}
{% endmacro %}

{% macro itemsets(frequent, comparisons) %}
-- A row is an itemset whose baskets the tests per customer need.
SELECT id AS key, items
FROM {{ listed(frequent, none, "SELECT %s FROM %s" % (d.unnest(d.array("itemset, lhs, base, whole")), comparisons)) }} AS itemset
{% endmacro %}
