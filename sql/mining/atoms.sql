{% from "mining/_shared.sql" import atom, items %}
-- A row is an item or a pair that gets a bitmap: all that these itemsets, and so all later candidates, are made of.
CREATE OR REPLACE TEMP TABLE {{ work("atoms") }} AS
SELECT {% if projected %}i1 AS root, {% endif %}{{ atom(projected, "i1", "item") }} AS atom
FROM (SELECT DISTINCT {% if projected %}i1, {% endif %}{{ d.unnest }}({{ d.array(items(1 + projected, size)) }}) AS item FROM {{ candidates }} AS candidate) AS part
