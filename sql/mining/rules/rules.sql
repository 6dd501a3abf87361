{% from "mining/focus.sql" import is_named %}
{% from "mining/_rules.sql" import confident %}
-- A row is a rule of {{ size }} items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
{% for p in range(1, size + 1) %}
    SELECT id AS itemset, count, s{{ p }} AS lhs, CAST(i{{ p }} AS BIGINT) AS rhs, {{ p }} AS position FROM {{ frequent.table(size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
SELECT split.*
FROM split
JOIN {{ frequent.table(size - 1) }} AS lhs ON lhs.id = split.lhs
WHERE {{ confident("split.count", "lhs.count", confidence) }}
{% if named.rhs %}
    AND {{ is_named(named, "split.rhs", "rhs") }}
{% endif %}
