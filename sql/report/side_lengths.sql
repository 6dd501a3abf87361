{% from "db/_encoding.sql" import decoded, is_single %}
-- A row is a length of left side, with the number of rules that have at most that length.
SELECT length, sum(count(*)) OVER (ORDER BY length) AS rules
FROM (
    SELECT {{ d.len }}({{ decoded("lhs") }}) AS length
    FROM (
{{ rules }}
    ) AS rule
    WHERE {{ is_single("rhs") }}
) AS side
GROUP BY length
ORDER BY length
