-- A row is a code that the map sends to two codes, or to a code that it sends on.
SELECT code_key AS code, min(item) AS first, max(item) AS second, TRUE AS forks
FROM {{ item_map }}
GROUP BY code_key
HAVING count(*) > 1
UNION ALL
SELECT step.code_key, step.item, onward.item, FALSE
FROM {{ item_map }} AS step
JOIN {{ item_map }} AS onward ON onward.code_key = step.item_key
WHERE onward.item_key <> onward.code_key
ORDER BY forks DESC, code
LIMIT 1
