-- A row is a held-out basket, in the item ids of the training baskets.
CREATE OR REPLACE TEMP TABLE {{ work("test_baskets") }} /* with rowid */ AS
SELECT {{ d.sorted_list("id") }} AS items
FROM {{ work("test_items") }} AS test
JOIN {{ work("items") }} AS known ON known.code = test.item
GROUP BY cart
