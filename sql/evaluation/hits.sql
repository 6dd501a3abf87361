-- A row is a cart, with whether its hidden item was recommended.
SELECT cart, CAST(recommendation.item IS NOT NULL AS INTEGER) AS hit
FROM {{ test_items }}
LEFT JOIN {{ recommendations }} AS recommendation USING (cart, item)
WHERE hidden
