-- A row is a cart.
CREATE OR REPLACE TEMP TABLE {{ work("carts") }} /* with rowid */ AS
SELECT DISTINCT {{ lines.basket_key | join }} FROM {{ work("cart_codes") }}
