{% from "mining/_focus.sql" import named %}
-- A row is a basket with an item of --rhs. Every rule that is asked for has its whole count among them.
CREATE OR REPLACE TEMP TABLE {{ work("rhs_baskets") }} /* with rowid */ AS
SELECT items, products, lines
FROM {{ work("baskets") }}
WHERE rowid IN (
    SELECT number FROM (SELECT rowid AS number, {{ d.unnest }}(items) AS item FROM {{ work("baskets") }}) AS entry WHERE {{ named("item", "rhs") }}
)
