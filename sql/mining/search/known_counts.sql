{% from "mining/_itemsets.sql" import items %}
-- A row is a candidate whose count is known already.
SELECT candidate.rowid AS candidate, known.count
FROM {{ candidates }} AS candidate
JOIN {{ known }} AS known USING ({{ items(1, size) }})
