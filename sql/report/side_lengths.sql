-- A row is a length of left side, with the number of rules that have at most that length.
SELECT length, sum(count(*)) OVER (ORDER BY length) AS rules
FROM (
    SELECT {{ d.len }}({{ d.split }}(lhs, chr(31))) AS length
    FROM (
{{ rules }}
    ) AS rule
    WHERE strpos(rhs, chr(31)) = 0
) AS side
GROUP BY length
ORDER BY length
