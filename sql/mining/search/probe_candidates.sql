{% from "mining/_itemsets.sql" import items %}
{% set last = size - 1 %}
-- A row is a sampled candidate of size {{ size }}, which stands for `weight` of its kind.
-- An itemset is drawn with all its extensions, and the more it stands for, the likelier.
WITH known AS (
{% if not probe %}
    SELECT id, s{{ last }} AS parent, {{ items(1, last) }}, CAST(1 AS {{ d.double }}) AS weight FROM {{ level }}
{% else %}
    SELECT * FROM {{ probe }}
{% endif %}
),
sized AS (
    SELECT *, row_number() OVER (PARTITION BY parent ORDER BY i{{ last }}) - 1 AS extensions FROM known
),
chances AS (
    SELECT *, least(1, {{ budget }} * weight * extensions / (SELECT sum(weight * extensions * extensions) FROM sized)) AS chance
    FROM sized
    WHERE extensions > 0
),
drawn AS (
    SELECT * FROM chances WHERE {{ d.hash("%s, %d" % (items(1, last), size)) }} % 1000000007 < chance * 1000000007
)
SELECT drawn.id AS parent, {{ items(1, last, "drawn") }}, sibling.i{{ last }} AS i{{ size }}, drawn.weight / chance AS weight
FROM known AS sibling
JOIN drawn ON sibling.parent = drawn.parent AND sibling.i{{ last }} < drawn.i{{ last }}
