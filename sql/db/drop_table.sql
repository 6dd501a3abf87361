-- Makes way for a table of the same name.
DROP TABLE {{ table }}
