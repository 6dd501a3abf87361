-- A row is a row of a work table, with the name of its run.
SELECT {{ name }} AS name, * FROM {{ table }}
