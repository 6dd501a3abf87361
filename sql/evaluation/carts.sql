-- A row is a product that the recommender gets to see. Categories would give the hidden one away.
CREATE OR REPLACE TEMP TABLE {{ work("test_carts") }} AS
SELECT cart, item FROM {{ work("test_items") }} WHERE in_trial AND NOT hidden
