-- A row says how many itemsets have a given number of rules with one item on the right.
SELECT rules, count(*) AS itemsets
FROM (
    SELECT count(*) AS rules
    FROM ({% for table in tables %}SELECT itemset FROM {{ table }}{% if not loop.last %} UNION ALL {% endif %}{% endfor %}) AS rule
    GROUP BY itemset
) AS itemset
GROUP BY rules
