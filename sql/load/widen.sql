-- Gives a column a type that holds all that it did, and more.
ALTER TABLE {{ table }} ALTER {{ name | id }} TYPE {{ type }}
