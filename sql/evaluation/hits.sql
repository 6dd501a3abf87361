-- A row is a cart, with whether its hidden item was recommended.
CREATE OR REPLACE TEMP TABLE {{ table }} AS
SELECT cart, CAST(recommendation.item IS NOT NULL AS INTEGER) AS hit
FROM {{ work("test_items") }}
LEFT JOIN {{ work("recommendations") }} AS recommendation USING (cart, item)
WHERE hidden
