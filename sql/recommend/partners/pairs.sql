-- A row is a pair of products, with its count and weight in the baskets that choose. i1 has the higher id.
SELECT rarer.id AS i1, commoner.id AS i2, count(*) AS count, CAST(sum(weight) AS BIGINT) AS weight
FROM (SELECT basket, id FROM {{ entries }} WHERE chooses) AS commoner
JOIN (SELECT basket, id, weight FROM {{ entries }} WHERE chooses AND id % {{ parts }} = {{ part }}) AS rarer
    ON commoner.basket = rarer.basket AND commoner.id < rarer.id
GROUP BY rarer.id, commoner.id
HAVING count(*) >= {{ least }}
