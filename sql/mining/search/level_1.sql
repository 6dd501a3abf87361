{% from "mining/focus.sql" import is_named %}
-- A row is a frequent item. `sort_rank` is its rank in bytewise order, in which names are joined.
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < {{ baskets.count }} AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS sort_rank, partners
FROM {{ baskets.items }}
WHERE count >= {{ min_count }}
{% if baskets.per_group %}
    AND id IN (SELECT id FROM {{ baskets.per_group.items }} WHERE frequent)
{% endif %}
{% if named.exclude %}
    AND NOT {{ is_named(named, "id", "exclude") }}
{% endif %}
{% if named.lhs and named.rhs %}
    AND ({{ is_named(named, "id", "lhs") }} OR {{ is_named(named, "id", "rhs") }})
{% endif %}
{% if known and known.only_these_items %}
    AND id IN (SELECT i1 FROM {{ known.of_size(1) }} AS known)
{% endif %}
