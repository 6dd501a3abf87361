-- A row is one that no export of this name's results has put in the table.
SELECT name
FROM {{ table }}
WHERE name IS NULL OR name <> {{ name }}
LIMIT 1
