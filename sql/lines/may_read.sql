{# On this engine, a table that may not be read is found out by trying. #}
-- The one row is whether the user may try to read a table.
SELECT TRUE
