{# Finding the item that a user names. #}
{% from "lines/_fold.sql" import folded %}
{% from "lines/_pattern.sql" import fits_pattern %}

{% macro matching(results, run_id, wanted) %}
-- A row is an item that the user may mean, the exact code first, then the exact label.
SELECT item, item = {{ wanted }} OR coalesce(label = {{ wanted }}, FALSE) AS exact
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run_id }} AND {{ folded([wanted] | join) }} IN ({{ folded("item" | sql) }}, {{ d.lower("label") }})
ORDER BY item <> {{ wanted }}, exact DESC, item
{% endmacro %}

{% macro fitting(results, run_id, wanted) %}
-- A row is an item that fits a pattern, commonest first.
SELECT item
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run_id }} AND {{ fits_pattern([wanted] | join, "item", "label", "kind") }}
ORDER BY count DESC, item
{% endmacro %}

{% macro commonest(results, run_id) %}
-- A row is one of a run's commonest items, as many as can be searched for a near name at once.
SELECT item, label
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run_id }}
ORDER BY count DESC
LIMIT 50000
{% endmacro %}
