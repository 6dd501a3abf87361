{% from "mining/_shared.sql" import items %}
-- A row is an itemset that judging may ask for by basket size: one that is part of a larger one.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
SELECT row_number() OVER () AS key, items
FROM (
{% for size in range(1, longest) %}
    SELECT [{{ items(1, size) }}] AS items
    FROM {{ work("level", size) }}
    WHERE id IN (SELECT unnest([{% for p in range(1, size + 2) %}s{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) FROM {{ work("level", size + 1) }})
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
