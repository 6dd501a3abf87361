{% from "mining/_shared.sql" import items %}
-- A row is an itemset that a search has just found. Those with one `parent` share all items but the last.
CREATE OR REPLACE TEMP TABLE {{ into }} AS
{% if not found %}
SELECT {% for p in range(1, size + 1) %}0 AS i{{ p }}, {% endfor %}CAST(0 AS BIGINT) AS parent, CAST(0 AS BIGINT) AS count WHERE FALSE
{% else %}
SELECT {{ items(1, size) }}, CAST({% if size == 2 %}i1{% else %}s{{ size }}{% endif %} AS BIGINT) AS parent, count
FROM {{ work("pairs") if size == 2 else work("level", size) }} AS itemset
{% endif %}
{% if known %}
ANTI JOIN {{ known }} AS known USING ({{ items(1, size) }})
{% endif %}
{% if needed %}
WHERE count >= {{ least_added }}
{% for p in range(1, size + 1) %}
    AND i{{ p }} IN (SELECT id FROM {{ work("items") }} WHERE count >= {{ needed }})
{% endfor %}
{% endif %}
