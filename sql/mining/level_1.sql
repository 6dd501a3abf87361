{% from "mining/_focus.sql" import named %}
-- A row is a frequent item. `place` is its rank in bytewise order, in which names are joined.
CREATE OR REPLACE TEMP TABLE {{ work("level", 1) }} AS
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < {{ baskets.count }} AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS place, partners
FROM {{ baskets.items }}
WHERE count >= {{ min_count }}
{% if settings.exclude %}
    AND NOT {{ named("id", "exclude") }}
{% endif %}
{% if settings.lhs and settings.rhs %}
    AND ({{ named("id", "lhs") }} OR {{ named("id", "rhs") }})
{% endif %}
{% if known %}
    AND id IN (SELECT i1 FROM {{ work("known", 1) }})
{% endif %}
