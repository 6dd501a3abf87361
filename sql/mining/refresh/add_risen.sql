-- A row is an itemset that the base lacked, with its count in all baskets.
INSERT INTO {{ work("known", size) }}
SELECT risen.* REPLACE (counts.count AS count)
FROM {{ work("risen", size) }} AS risen
JOIN {{ work("counts") }} AS counts ON counts.candidate = risen.rowid
