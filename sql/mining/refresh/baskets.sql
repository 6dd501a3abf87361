-- A row is a basket of today: from the base if it has not changed, else as it was just read.
CREATE OR REPLACE TEMP TABLE {{ work("baskets") }} AS
SELECT {{ lines.basket_key | join }}, items, products, lines
FROM {{ base }} AS base
JOIN {{ work("marks") }} AS today USING (mark)
WHERE items IS NOT NULL
UNION ALL
SELECT * FROM {{ work("added_baskets") }}
