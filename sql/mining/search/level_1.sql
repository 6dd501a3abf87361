{% from "mining/focus.sql" import is_named %}
{% set baskets, settings = search.baskets, search.settings %}
-- A row is a frequent item. `sort_rank` is its rank in bytewise order, in which names are joined.
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < {{ baskets.count }} AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS sort_rank, partners
FROM {{ baskets.items }}
WHERE count >= {{ search.min_count }}
{% if baskets.apart %}
    AND id IN (SELECT id FROM {{ baskets.apart.items }} WHERE frequent)
{% endif %}
{% if settings.exclude %}
    AND NOT {{ is_named(search.named, "id", "exclude") }}
{% endif %}
{% if settings.lhs and settings.rhs %}
    AND ({{ is_named(search.named, "id", "lhs") }} OR {{ is_named(search.named, "id", "rhs") }})
{% endif %}
{% if search.known and search.known.only_these_items %}
    AND id IN (SELECT i1 FROM {{ search.known.of_size(1) }} AS known)
{% endif %}
