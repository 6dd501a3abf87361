-- A row is an AssociationRule element, in the order of the export.
SELECT rule_id, lhs.id AS antecedent, rhs.id AS consequent, rule.support, confidence, lift
FROM {{ rules }} AS rule
JOIN {{ itemsets }} AS lhs ON lhs.items = rule.lhs
JOIN {{ itemsets }} AS rhs ON rhs.items = rule.rhs
ORDER BY rule.rowid
