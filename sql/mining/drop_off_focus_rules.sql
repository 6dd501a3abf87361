{% from "mining/_focus.sql" import fit_for_lhs %}
-- Drops the rules whose left side has an item outside --lhs.
DELETE FROM {{ table }}
WHERE lhs IN (SELECT id FROM {{ work("level", lhs_size) }} WHERE {{ fit_for_lhs(lhs_size) }} < {{ lhs_size }})
