{% from "mining/_itemsets.sql" import all_levels %}
{% from "views/_rules.sql" import added_figures %}
{% from "mining/search/group_min_counts.sql" import raised %}

{# A row is a rule, with the rarest item of its right side, which tells its group. #}
{% macro with_item(rules) %}
SELECT rule.*, rhs.i1 FROM {{ rules.relation }} AS rule JOIN ({{ all_levels(rules.itemsets, "id, i1") }}) AS rhs ON rhs.id = rule.rhs
{% endmacro %}

{% macro counts(rules) %}
-- A row is a mined group, with its min count and its number of rules.
{% set frequent = rules.itemsets %}
SELECT group_id, greatest(min_count, {{ frequent.min_count }}) AS min_count, {% if rules.count %}coalesce(rules, 0){% else %}0{% endif %} AS rules
FROM {{ frequent.group_min_counts }} AS threshold
{% if rules.count %}
LEFT JOIN (
    SELECT group_id, count(*) AS rules
    FROM ({{ with_item(rules) }}) AS rule
    JOIN {{ frequent.baskets.per_group.items }} AS grouped ON grouped.id = rule.i1
    GROUP BY group_id
) AS counted USING (group_id)
{% endif %}
{% endmacro %}

{% macro top_min_counts(rules, top_k) %}
-- A row is a group with the count of its rule number {{ top_k }}.
{{ raised(rules.itemsets, with_item(rules), top_k, 0) }}
{% endmacro %}

{% macro stored(name, rules, groups, verdicts) %}
{% set frequent = rules.itemsets %}
-- A row is a rule of a group, as it is stored.
SELECT
    {{ name }} AS name, group_name, group_label, listed.baskets, lhs.codes AS lhs, rhs.codes AS rhs,
    lhs.labels AS lhs_labels, rhs.labels AS rhs_labels, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
{% if verdicts.table %}
    customers, expected_count, evidence,
    {{ added_figures() }},
{% endif %}
    coalesce({% if verdicts.table %}judged.verdict, {% endif %}{% if verdicts.of_fees %}with_fee.verdict, {% endif %}CAST({{ "unproven" if verdicts.counts else none }} AS {{ d.text }})) AS verdict
FROM {{ rules.relation }} AS rule
JOIN ({{ all_levels(frequent, "id, codes, labels, count") }}) AS lhs ON lhs.id = rule.lhs
JOIN ({{ all_levels(frequent, "id, i1, codes, labels, count", longest=rules.longest_rhs) }}) AS rhs ON rhs.id = rule.rhs
JOIN {{ frequent.baskets.per_group.items }} AS grouped ON grouped.id = rhs.i1
JOIN {{ groups }} AS listed ON listed.group_id = grouped.group_id
{% if verdicts.of_fees %}
LEFT JOIN {{ verdicts.of_fees }} AS with_fee ON with_fee.itemset = rule.itemset AND with_fee.rhs_codes = rhs.codes
{% endif %}
{% if verdicts.table %}
LEFT JOIN {{ verdicts.table }} AS judged ON judged.itemset = rule.itemset AND judged.rhs_codes = rhs.codes
{% endif %}
{% endmacro %}

{% macro trusted(verdicts) %}
{# A row is a rule that has passed all tests. #}
(SELECT lhs_codes AS lhs, rhs_codes AS rhs FROM {{ verdicts }} WHERE verdict IN ('top', 'mirror'))
{% endmacro %}
