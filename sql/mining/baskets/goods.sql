-- A row is a basket as before, with the number of its products that are no fees.
SELECT {% for column in baskets.key %}{{ column }}, {% endfor %}items, products, lines, CAST(products - coalesce(fees, 0) AS INTEGER) AS goods
FROM {{ baskets.table }} AS listed
LEFT JOIN (
    SELECT basket AS with_fee, count(*) AS fees
    FROM (SELECT rowid AS basket, {{ d.unnest }}(items) AS item FROM {{ baskets.table }}) AS entry
    WHERE item IN (SELECT id FROM {{ baskets.items }} WHERE kind = 'product' AND code IN ({{ fees | join }}))
    GROUP BY basket
) AS charged ON charged.with_fee = listed.rowid
