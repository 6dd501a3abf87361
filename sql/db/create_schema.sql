-- A file named like the schema would make the bare name ambiguous.
CREATE SCHEMA {{ catalog | id }}.{{ schema | id }}
