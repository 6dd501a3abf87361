{% from "lines/_fold.sql" import folded %}
-- The row, if any, is an example of customer ids that differ only in letter case or outer spaces.
SELECT min(customer) AS one, max(customer) AS other
FROM {{ spending }}
GROUP BY {{ folded("customer" | sql) }}
HAVING min(customer) <> max(customer)
ORDER BY one
LIMIT 1
