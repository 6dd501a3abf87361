-- A row is a frequent itemset that the held-out baskets have too, with its count there.
{% if size == 1 %}
CREATE OR REPLACE TEMP TABLE {{ work("test_counts") }} AS
SELECT CAST(id AS BIGINT) AS id, count(*) AS count
FROM (SELECT {{ d.unnest }}(items) AS id FROM {{ work("test_baskets") }}) AS entry
GROUP BY id
{% else %}
INSERT INTO {{ work("test_counts") }}
SELECT candidate, count FROM {{ work("counts") }}
{% endif %}
