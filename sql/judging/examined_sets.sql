-- A row is the itemset of an examined rule, rarest item first.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
SELECT itemset AS key, {{ d.sort_down("items") }} AS items
FROM (SELECT itemset, {{ d.any_value }}(items) AS items FROM {{ work("verdicts") }} GROUP BY itemset) AS examined
