{# Columns i<first> to i<last>: an itemset's items, rarest first. #}
{% macro items(first, last, of=none) -%}
{% for p in range(first, last + 1) %}{% if of %}{{ of | sql }}.{% endif %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# A row is a frequent itemset of `shortest` to `longest` items. #}
{% macro all_levels(frequent, columns, shortest=1, longest=none) -%}
{% for size in range(shortest, (longest or frequent.longest) + 1) %}
    SELECT {{ columns | sql }} FROM {{ frequent.table(size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
{%- endmacro %}

{# A row is a frequent itemset of up to `longest` items, as a list. `wanted` is a query of the ids to keep. #}
{% macro listed(frequent, longest=none, wanted=none) -%}
{% set longest = longest or frequent.longest %}
(
    SELECT id, {{ d.without_nulls(d.array(items(1, longest))) }} AS items, count, codes, labels
    FROM (
{% for size in range(1, longest + 1) %}
        SELECT id, {% for p in range(1, longest + 1) %}{% if p > size %}CAST(NULL AS INTEGER) AS {% endif %}i{{ p }}, {% endfor %}count, codes, labels FROM {{ frequent.table(size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    ) AS itemset
{% if wanted %}
    WHERE id IN ({{ wanted | sql }})
{% endif %}
)
{%- endmacro %}

{% macro to_count(frequent) %}
-- A row is a frequent itemset, to be counted in other baskets.
SELECT id AS key, items FROM {{ listed(frequent) }} AS itemset
{% endmacro %}

{% macro with_counts(itemsets, counts) %}
-- A row is an itemset with the count that was found for it.
SELECT items, counts.count FROM {{ itemsets }} AS itemset JOIN {{ counts }} AS counts USING (key)
{% endmacro %}

{% macro of_size(itemsets, size) %}
{# A row is one of the listed itemsets that have this size, with its items as columns. #}
(SELECT {% for p in range(1, size + 1) %}{{ d.at("items", p) }} AS i{{ p }}, {% endfor %}count FROM {{ itemsets }} WHERE {{ d.len }}(items) = {{ size }})
{% endmacro %}

{% macro at_least(level, min_count) %}
-- A row is an itemset that reaches a raised min count.
SELECT * FROM {{ level }} WHERE count >= {{ min_count }}
{% endmacro %}
