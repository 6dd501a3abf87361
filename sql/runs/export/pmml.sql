{% from "db/_encoding.sql" import decoded, encoded %}
{# The parts of a PMML model. #}

{% macro model_rules(rows) %}
-- A row is a rule to export, with its sides as they are stored.
SELECT
    rule_id, {{ encoded("lhs") }} AS lhs, {{ encoded("rhs") }} AS rhs,
    count, lhs_count, rhs_count, baskets, support, confidence, lift
FROM (
{{ rows }}
) AS rule
{% endmacro %}

{% macro model_itemsets(rows, rules) %}
-- A row is an itemset of the model: a side of a rule, or else a frequent itemset.
WITH itemset AS (
{% if rules %}
    SELECT lhs AS items, {{ d.ratio("lhs_count", "baskets") }} AS support FROM {{ rules }}
    UNION
    SELECT rhs, {{ d.ratio("rhs_count", "baskets") }} FROM {{ rules }}
{% else %}
    SELECT {{ encoded("items") }} AS items, support
    FROM (
{{ rows }}
    ) AS frequent
{% endif %}
)
SELECT row_number() OVER (ORDER BY support DESC, items) AS id, items, support
FROM itemset
{% endmacro %}

{% macro model_items(results, run_id, itemsets) %}
-- A row is an item in some itemset of the model.
SELECT item, label
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run_id }} AND item IN (SELECT unnest({{ decoded("items") }}) FROM {{ itemsets }})
ORDER BY item
{% endmacro %}

{% macro model_itemset_rows(itemsets) %}
-- A row is an Itemset element.
SELECT id, {{ decoded("items") }} AS items, support
FROM {{ itemsets }}
ORDER BY id
{% endmacro %}

{% macro model_rule_rows(rules, itemsets) %}
-- A row is an AssociationRule element, in the order of the export.
SELECT rule_id, lhs.id AS antecedent, rhs.id AS consequent, rule.support, confidence, lift
FROM {{ rules }} AS rule
JOIN {{ itemsets }} AS lhs ON lhs.items = rule.lhs
JOIN {{ itemsets }} AS rhs ON rhs.items = rule.rhs
ORDER BY rule.rowid
{% endmacro %}
