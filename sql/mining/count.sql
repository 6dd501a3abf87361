{% from "mining/_shared.sql" import items %}
{% macro atom(p, of) -%}
{% if layout.projected %}CAST({{ of | sql }}.i1 AS BIGINT) * {{ item_ids }} + {% endif %}{{ of | sql }}.i{{ p }}
{%- endmacro %}
{% set positions = range(2 if layout.projected else 1, size) %}
-- A row is a candidate of size {{ size }} with its count: the bits that its parent's bitmap shares with its last item's.
CREATE OR REPLACE TEMP TABLE {{ work("counts") }} AS
WITH cover AS NOT MATERIALIZED (
    SELECT * FROM {{ work("covers") }}{% if blocks %} WHERE block >= {{ blocks.start }} AND block < {{ blocks.stop }}{% endif +%}
),
candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, {{ parent }} AS parent, {{ items(1, size) }} FROM {{ candidates }} WHERE {{ wanted }}
),
parent AS MATERIALIZED (
    SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate
),
parent_cover AS (
    SELECT
        parent.parent,
        c{{ positions[0] }}.block,
{% for w in range(layout.words) %}
        {%+ for p in positions %}c{{ p }}.w{{ w }}{% if not loop.last %} & {% endif %}{% endfor %} AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM ({% for lane in range(lanes) %}{% if not loop.first %} UNION ALL {% endif %}SELECT * FROM parent WHERE hash(parent) % {{ lanes }} = {{ lane }}{% endfor %}) AS parent
{% for p in positions %}
    JOIN cover AS c{{ p }} ON c{{ p }}.atom = {{ atom(p, "parent") }}{% if not loop.first %} AND c{{ p }}.block = c{{ positions[0] }}.block{% endif +%}
{% endfor %}
),
shared_bits AS (
    -- Floats add without a check for overflow, and are exact at this size.
    SELECT
        candidate.candidate,
{% for w in range(layout.words) %}
        {%+ if not loop.first %}+ {% endif %}CAST(bit_count(parent_cover.w{{ w }} & last.w{{ w }}) AS REAL)
{% endfor %}
        AS count
    FROM parent_cover
    JOIN candidate USING (parent)
    JOIN cover AS last ON last.atom = {{ atom(size, "candidate") }} AND last.block = parent_cover.block
{% if blocks and blocks.start > 0 %}
    UNION ALL
    SELECT candidate, CAST(count AS DOUBLE) FROM {{ work("counts") }}
{% endif %}
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
