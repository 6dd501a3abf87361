-- A row is a product of the demo shop, with its place in the hierarchy and its name.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT item, category, department, description
FROM {{ products }}
ORDER BY item
