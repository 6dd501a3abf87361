-- The one row is the first number that no basket of the table has.
SELECT coalesce(max(TRY_CAST(basket_id AS HUGEINT)), 0) + 1 FROM {{ table }}
