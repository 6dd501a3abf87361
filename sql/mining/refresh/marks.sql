{% from "mining/refresh/_hashes.sql" import row_hash %}
-- A row is a basket key with its mark: a hash of the key and of all in its lines that decides its items.
SELECT {{ lines.basket_key | join }}, hash({{ row_hash(key) }}, hash(sum({{ row_hash(content) }}))) AS mark
FROM {{ lines.relation }} AS line
WHERE has_basket
GROUP BY {{ lines.basket_key | join }}
