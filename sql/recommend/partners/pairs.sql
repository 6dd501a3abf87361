{% from "db/rows.sql" import in_share %}
{% from "recommend/_evidence.sql" import slots_of %}
-- A row is a pair of products, with its count, weight and customers in the baskets that choose. i1 has the higher id.
SELECT rarer.id AS i1, commoner.id AS i2, count(*) AS count, CAST(sum(weight) AS BIGINT) AS weight, {{ slots_of("slot") }} AS slots
FROM (SELECT basket, id FROM {{ entries }} WHERE chooses) AS commoner
JOIN (SELECT basket, id, weight, slot FROM {{ entries }} WHERE chooses AND id % {{ parts }} = {{ part }}{{ in_share(share, "id") }}) AS rarer
    ON commoner.basket = rarer.basket AND commoner.id < rarer.id
GROUP BY rarer.id, commoner.id
HAVING count(*) >= {{ least }}
