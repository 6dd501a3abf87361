{% from "mining/_focus.sql" import named %}
{% from "mining/_rules.sql" import confident %}
-- A row is a rule of {{ size }} items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
CREATE OR REPLACE TEMP TABLE {{ work("rules", size, 1) }} AS
WITH split AS (
{% for p in range(1, size + 1) %}
    SELECT id AS itemset, count, s{{ p }} AS lhs, CAST(i{{ p }} AS BIGINT) AS rhs, {{ p }} AS position FROM {{ work("level", size) }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
)
SELECT split.*
FROM split
JOIN {{ work("level", size - 1) }} AS lhs ON lhs.id = split.lhs
WHERE {{ confident("split.count", "lhs.count", confidence) }}
{% if rhs %}
    AND {{ named("split.rhs", "rhs") }}
{% endif %}
