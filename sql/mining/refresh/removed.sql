-- A row is a basket of the base that is gone or has changed.
CREATE OR REPLACE TEMP TABLE {{ work("removed_baskets") }} AS
SELECT items, products, lines
FROM {{ base }} AS base
ANTI JOIN {{ work("marks") }} USING (mark)
WHERE items IS NOT NULL{% if not any_gone %} AND FALSE{% endif +%}
