{% from "judging/_sets.sql" import item_key %}
-- A row is a frequent itemset with its key, and the key of its commonest item. The empty set is in every basket.
-- `places` is the room that it takes up in a basket: an attribute takes none.
CREATE OR REPLACE TEMP TABLE {{ work("keys") }} AS
SELECT
    CAST(-1 AS BIGINT) AS id, CAST(0 AS {{ d.hash_type }}) AS key, CAST(0 AS {{ d.hash_type }}) AS commonest,
    CAST({{ baskets }} AS BIGINT) AS count, TRUE AS generator, CAST(0 AS SMALLINT) AS size, CAST(0 AS SMALLINT) AS places
{% for size in range(1, longest + 1) %}
UNION ALL
SELECT
    id,
    {%+ for p in range(1, size) %}{{ d.xor }}({{ item_key("i%d" % p) }}, {% endfor %}{{ item_key("i%d" % size) }}{{ (")" * (size - 1)) | sql }},
    {{ item_key("i%d" % size) }}, count, generator, CAST({{ size }} AS SMALLINT),
{% if attributes %}
    CAST({{ size }}{% for p in range(1, size + 1) %} - CAST(i{{ p }} IN (SELECT id FROM {{ work("items") }} WHERE kind = 'attribute') AS INTEGER){% endfor %} AS SMALLINT)
{% else %}
    CAST({{ size }} AS SMALLINT)
{% endif %}
FROM {{ work("level", size) }}
{% endfor %}
