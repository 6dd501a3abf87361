{% from "mining/_focus.sql" import fit_for_lhs %}
-- A row is an itemset with no more items outside --lhs than a right side can take. No superset of another gives a rule.
CREATE OR REPLACE TEMP TABLE {{ work("level", size) }} AS
SELECT * FROM {{ work("level", size) }} WHERE {{ fit_for_lhs(size) }} >= {{ size - max_rhs }}
