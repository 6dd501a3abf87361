{% from "mining/_shared.sql" import atom, items %}
{% set positions = range(1 + layout.projected, size) %}
{% set words = range(layout.words) %}
{% macro cell(atom, block) %}{{ atom | sql }} * {{ layout.blocks }} + {{ block | sql }}{% endmacro %}
-- A row is a candidate of size {{ size }} with its count: the bits that its parent's bitmap shares with its last item's.
CREATE OR REPLACE TEMP TABLE {{ work("counts") }} AS
WITH cover AS NOT MATERIALIZED (
    SELECT * FROM {{ work("covers") }}{% if blocks %} WHERE block >= {{ blocks.start }} AND block < {{ blocks.stop }}{% endif +%}
),
candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, {{ parent }} AS parent, {{ items(1, size) }}, {{ atom(layout.projected, "i1", "i" ~ size) }} AS last_atom
    FROM {{ candidates }}
    WHERE {{ wanted }}
),
{% if lanes %}
parent AS MATERIALIZED (
    SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate
),
parent_cover AS (
    SELECT
        parent.parent,
        c{{ positions[0] }}.block,
{% for w in words %}
        {%+ for p in positions %}c{{ p }}.w{{ w }}{% if not loop.last %} & {% endif %}{% endfor %} AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM (
        -- A slice for each core, as DuckDB would leave so few rows to one.
{% for lane in range(lanes) %}
        SELECT * FROM parent WHERE hash(parent) % {{ lanes }} = {{ lane }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    ) AS parent
{% for p in positions %}
{% set wanted = atom(layout.projected, "parent.i1", "parent.i" ~ p | string) %}
    JOIN (SELECT * FROM cover WHERE atom IN (SELECT {{ wanted }} FROM parent)) AS c{{ p }}
{% if loop.first %}
        ON c{{ p }}.atom = {{ wanted }}
{% else %}
        ON {{ cell("c%d.atom" % p, "c%d.block" % p) }} = {{ cell(wanted, "c%d.block" % positions[0]) }}
{% endif %}
{% endfor %}
),
{% else %}
-- With few candidates, one join and an aggregate take less time to plan than a join for each item.
parent_cover AS (
    SELECT parent, block, {% for w in words %}bit_and(w{{ w }}) AS w{{ w }}{% if not loop.last %}, {% endif %}{% endfor +%}
    FROM cover
    JOIN (
        SELECT parent, i1, unnest([{{ items(positions[0], size - 1) }}]) AS item
        FROM (SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate)
    ) ON atom = {{ atom(layout.projected, "i1", "item") }}
    GROUP BY parent, block
    HAVING count(*) = {{ positions | length }}
),
{% endif %}
shared_bits AS (
    -- Floats add without a check for overflow, and are exact at this size.
    SELECT
        candidate.candidate,
{% for w in words %}
        {%+ if not loop.first %}+ {% endif %}CAST(bit_count(parent_cover.w{{ w }} & last.w{{ w }}) AS REAL)
{% endfor %}
        AS count
    FROM parent_cover
    JOIN candidate USING (parent)
    JOIN (SELECT * FROM cover WHERE atom IN (SELECT last_atom FROM candidate)) AS last
        ON {{ cell("last.atom", "last.block") }} = {{ cell("last_atom", "parent_cover.block") }}
{% if blocks and blocks.start > 0 %}
    UNION ALL
    SELECT candidate, CAST(count AS DOUBLE) FROM {{ work("counts") }}
{% endif %}
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
{% if least %}
HAVING sum(count) >= {{ least }}
{% endif %}
