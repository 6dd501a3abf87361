-- A row is a held-out basket, in the item ids of the training baskets.
SELECT {{ d.sorted_list("id") }} AS items, count(*) AS products, count(*) AS lines
FROM {{ test_items }} AS test
JOIN {{ items }} AS known ON known.code = test.item
GROUP BY cart
