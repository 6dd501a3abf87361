{% from "mining/_itemsets.sql" import listed %}

{% macro passed(size_tests, examined, about_controls, every_rule) %}
-- A row is a comparison of a rule that has passed all tests so far, with the model that gives its chances.
-- With `every_rule`, the others are compared with chance too, for their figures alone.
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
        comparison, rule, test.lhs, examined.rhs, shorter AS base, shorter_itemset AS whole, expected, variance, count, disjoint_count,
        lhs_count, {{ d.as_double("whole_count") }} AS whole_count, surviving.rule IS NOT NULL AS survives,
        CASE WHEN shorter < 0 AND test.rhs_slots > 0 THEN added ELSE 0 END AS filled_slots,
        {% if about_controls %}coalesce(skipped, 0){% else %}0{% endif %} AS skipped
    FROM {{ size_tests }} AS test
    JOIN {{ examined }} AS examined USING (rule)
    LEFT JOIN surviving USING (rule)
{% if about_controls %}
    LEFT JOIN about USING (rule)
{% endif %}
    WHERE surviving.rule IS NOT NULL{% if every_rule %} OR shorter < 0{% endif +%}
)
SELECT *, CAST(dense_rank() OVER (ORDER BY whole, base, skipped) AS INTEGER) AS model FROM compared
{% endmacro %}

{% macro work(comparisons, samples) %}
-- The one row counts the models, and the baskets that the comparisons read, each as often as it is read.
SELECT max(model) AS models, sum(lhs_count * share) AS terms FROM {{ comparisons }} AS compared JOIN {{ samples }} AS sampled USING (lhs)
{% endmacro %}

{% macro part(comparisons, part, parts) %}
-- A row is a comparison of this part. A model lies in one part.
SELECT * FROM {{ comparisons }} WHERE model % {{ parts }} = {{ part }}
{% endmacro %}

{% macro models(comparisons) %}
-- A row is a model that some comparison needs.
SELECT DISTINCT model, base, whole, rhs, skipped FROM {{ comparisons }}
{% endmacro %}

{% macro itemsets(frequent, comparisons) %}
-- A row is an itemset whose baskets the tests per customer need.
SELECT id AS key, items
FROM {{ listed(frequent, none, "SELECT %s FROM %s" % (d.unnest(d.array("lhs, base, whole")), comparisons)) }} AS itemset
{% endmacro %}
