{% from "mining/_focus.sql" import fit_for_lhs %}
-- Drops the itemsets with more items outside --lhs than a right side can take. No superset could give a rule.
DELETE FROM {{ work("level", size) }} WHERE {{ fit_for_lhs(size) }} < {{ size - max_rhs }}
