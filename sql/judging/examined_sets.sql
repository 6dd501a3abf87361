-- A row is the itemset of an examined rule, rarest item first.
CREATE OR REPLACE TEMP TABLE {{ work("sets") }} AS
SELECT itemset AS key, list_reverse_sort(any_value(items)) AS items
FROM {{ work("verdicts") }}
GROUP BY itemset
