{# From the baskets of the base to today's. `marks` has today's basket keys with their marks. #}

{% macro added_marks(marks, base) %}
-- A row is the key of a basket that is new or has changed since the base.
SELECT today.* EXCLUDE (mark) FROM {{ marks }} AS today ANTI JOIN {{ base }} AS base USING (mark)
{% endmacro %}

{% macro added_lines(lines, content, added_marks) %}
-- A row is a line of a new or changed basket.
SELECT {{ lines.basket_key | join }}{% for column in content %}, {{ column.name | id }}{% endfor +%}
FROM {{ lines.relation }} AS line
SEMI JOIN {{ added_marks }} USING ({{ lines.basket_key | join }})
{% endmacro %}

{% macro removed(marks, base, any_gone) %}
-- A row is a basket of the base that is gone or has changed.
SELECT items, products, lines
FROM {{ base }} AS base
ANTI JOIN {{ marks }} USING (mark)
WHERE items IS NOT NULL{% if not any_gone %} AND FALSE{% endif +%}
{% endmacro %}

{% macro today(lines, marks, base, added) %}
-- A row is a basket of today: from the base if it has not changed, else as it was just read.
SELECT {{ lines.basket_key | join }}, items, products, lines
FROM {{ base }} AS base
JOIN {{ marks }} AS today USING (mark)
WHERE items IS NOT NULL
UNION ALL
SELECT * FROM {{ added }}
{% endmacro %}

{% macro item_counts(base, added, removed, codes) %}
-- A row is an item with its counts today.
WITH change AS (SELECT items, 1 AS sign FROM {{ added }} UNION ALL SELECT items, -1 FROM {{ removed }})
SELECT id, CAST(sum(count) AS BIGINT) AS count, CAST(sum(partners) AS BIGINT) AS partners
FROM (
    SELECT id, count, partners FROM {{ base }}
    UNION ALL
    SELECT id, sign, sign * commoner FROM (SELECT sign, {{ d.enumerate("items", "id", "commoner") }} FROM change)
)
WHERE id IN (SELECT id FROM {{ codes }})
GROUP BY id
HAVING sum(count) > 0
{% endmacro %}
