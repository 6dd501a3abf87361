{% from "mining/_focus.sql" import fit_for_lhs %}
-- A row is a rule whose left side has no item outside --lhs.
CREATE OR REPLACE TEMP TABLE {{ table }} AS
SELECT *
FROM {{ table }}
WHERE lhs IN (SELECT id FROM {{ work("level", lhs_size) }} WHERE {{ fit_for_lhs(lhs_size) }} = {{ lhs_size }})
