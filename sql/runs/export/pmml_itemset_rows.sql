-- A row is an Itemset element.
SELECT id, {{ d.split }}(items, chr(31)) AS items, support
FROM {{ itemsets }}
ORDER BY id
