CREATE SCHEMA {{ schema | id }}
