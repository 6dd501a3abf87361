{% from "judging/_sets.sql" import item_key %}
-- A row is a frequent itemset with its key, and the key of its commonest item. The empty set is in every basket.
CREATE OR REPLACE TEMP TABLE {{ work("keys") }} AS
SELECT CAST(-1 AS BIGINT) AS id, CAST(0 AS UBIGINT) AS key, CAST(0 AS UBIGINT) AS commonest, CAST({{ baskets }} AS BIGINT) AS count, TRUE AS generator, 0 AS size
{% for size in range(1, longest + 1) %}
UNION ALL
SELECT id, {% for p in range(1, size) %}xor({{ item_key("i%d" % p) }}, {% endfor %}{{ item_key("i%d" % size) }}{{ (")" * (size - 1)) | sql }}, {{ item_key("i%d" % size) }}, count, generator, {{ size }}
FROM {{ work("level", size) }}
{% endfor %}
