-- A row is an itemset of the run before, copied from the results database.
CREATE OR REPLACE TEMP TABLE {{ work("earlier_itemsets") }} AS
SELECT * FROM {{ rows }}
