{% from "mining/_shared.sql" import items %}
-- A row is a candidate whose count is known already.
CREATE OR REPLACE TEMP TABLE {{ work("counts") }} AS
SELECT candidate.rowid AS candidate, known.count
FROM {{ work("candidates") }} AS candidate
JOIN {{ known }} AS known USING ({{ items(1, size) }})
