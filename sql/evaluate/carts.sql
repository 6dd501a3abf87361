-- A row is an item that the recommender gets to see.
CREATE OR REPLACE TEMP TABLE {{ work("test_carts") }} AS
SELECT cart, item FROM {{ work("test_items") }} WHERE in_trial AND NOT hidden
