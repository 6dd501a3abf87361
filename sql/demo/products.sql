-- A row is a product of the demo shop, with its place in the hierarchy.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT item, category, department
FROM {{ products }}
ORDER BY item
