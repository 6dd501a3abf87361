{% from "mining/_shared.sql" import atom, each_word, items, shared %}
{% set positions = range(1 + layout.projected, size) %}
{% set words = d.bitmap_row(layout.words).columns %}
{% macro cell(atom, block) %}{{ atom | sql }} * {{ layout.blocks }} + {{ block | sql }}{% endmacro %}
-- A row is a candidate of size {{ size }} with its count: the bits that its parent's bitmap shares with its last item's.
CREATE OR REPLACE TEMP TABLE {{ work("counts") }} AS
WITH cover AS {{ d.inlined }} (
    SELECT * FROM {{ work("covers") }}{% if blocks %} WHERE block >= {{ blocks.start }} AND block < {{ blocks.stop }}{% endif +%}
),
candidate AS {{ d.inlined }} (
    SELECT {{ key }} AS candidate, {{ parent }} AS parent, {{ items(1, size) }}, {{ atom(layout.projected, "i1", "i" ~ size) }} AS last_atom
    FROM {{ candidates }}
    WHERE {{ wanted }}
),
{% if lanes %}
parent AS {{ d.materialized }} (
    SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate
),
parent_cover AS (
    SELECT
        parent.parent,
        c{{ positions[0] }}.block,
{% for w in words %}
        {%+ for p in positions %}c{{ p }}.w{{ w }}{% if not loop.last %} & {% endif %}{% endfor %} AS w{{ w }}{% if not loop.last %},{% endif +%}
{% endfor %}
{% if lanes == 1 %}
    FROM parent
{% else %}
    FROM (
        -- A slice for each core, as DuckDB would leave so few rows to one.
{% for lane in range(lanes) %}
        SELECT * FROM parent WHERE hash(parent) % {{ lanes }} = {{ lane }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    ) AS parent
{% endif %}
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
    SELECT parent, block, {{ each_word(layout.words, "bit_and") }}
    FROM cover
    JOIN (
        SELECT parent, i1, {{ d.unnest }}({{ d.array(items(positions[0], size - 1)) }}) AS item
        FROM (SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate) AS parent
    ) AS part ON atom = {{ atom(layout.projected, "i1", "item") }}
    GROUP BY parent, block
    HAVING count(*) = {{ positions | length }}
),
{% endif %}
shared_bits AS (
    SELECT candidate.candidate, {{ shared("parent_cover", "last", layout.words) }} AS count
    FROM parent_cover
    JOIN candidate USING (parent)
    JOIN (SELECT * FROM cover WHERE atom IN (SELECT last_atom FROM candidate)) AS last
        ON {{ cell("last.atom", "last.block") }} = {{ cell("last_atom", "parent_cover.block") }}
{% if blocks and blocks.start > 0 %}
    UNION ALL
    SELECT candidate, CAST(count AS {{ d.double }}) FROM {{ work("counts") }}
{% endif %}
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
{% if least %}
HAVING sum(shared_bits.count) >= {{ least }}
{% endif %}
