-- A row is a basket so long that its pairs are counted on bitmaps.
CREATE OR REPLACE TEMP TABLE {{ work("long_baskets") }} /* with rowid */ AS
SELECT items
FROM {{ baskets.table }}
WHERE {{ d.len }}(items) >= {{ long_from }}
