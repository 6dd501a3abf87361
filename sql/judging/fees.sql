{% from "mining/_itemsets.sql" import all_levels %}

{% macro itemsets(frequent, fees) %}
-- A row is a frequent itemset with a fee in it.
WITH fee AS (SELECT id FROM {{ frequent.baskets.items }} WHERE code IN ({{ fees | join }}))
{% for size in range(2, frequent.longest + 1) %}
SELECT id FROM {{ frequent.table(size) }}
WHERE {% for p in range(1, size + 1) %}i{{ p }} IN (SELECT id FROM fee){% if not loop.last %} OR {% endif %}{% endfor +%}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
{% endmacro %}

{% macro verdicts(rules, itemsets) %}
{% set frequent = rules.itemsets %}
-- A row is a rule with a fee on either side. It is not tested, so it has no figures.
SELECT
    rule.itemset, lhs.codes AS lhs_codes, rhs.codes AS rhs_codes, lhs.labels AS lhs_labels, rhs.labels AS rhs_labels,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count, CAST('not a product' AS {{ d.text }}) AS verdict
FROM {{ rules.relation }} AS rule
JOIN ({{ all_levels(frequent, "id, codes, labels, count", longest=frequent.longest - 1) }}) AS lhs ON lhs.id = rule.lhs
JOIN ({{ all_levels(frequent, "id, codes, labels, count", longest=rules.longest_rhs) }}) AS rhs ON rhs.id = rule.rhs
WHERE rule.itemset IN (SELECT id FROM {{ itemsets }})
{% endmacro %}

{% macro other_rules(rules, itemsets) %}
{# A row is a rule without a fee. #}
(SELECT * FROM {{ rules }} AS rule WHERE NOT EXISTS (SELECT 1 FROM {{ itemsets }} AS with_fee WHERE with_fee.id = rule.itemset))
{% endmacro %}

{% macro excluded(named, items, fees) %}
-- A row is an item that a flag names, or a fee.
SELECT CAST('exclude' AS {{ d.text }}) AS flag, code AS name, id FROM {{ items }} WHERE code IN ({{ fees | join }})
{% if named %}
UNION ALL
SELECT flag, name, id FROM {{ named }}
{% endif %}
{% endmacro %}

{% macro goods(items, fees) %}
{# A row is an item that is no fee. #}
(SELECT * FROM {{ items }} WHERE code NOT IN ({{ fees | join }}))
{% endmacro %}
