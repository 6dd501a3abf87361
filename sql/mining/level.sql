{% from "mining/_shared.sql" import items %}
-- A row is a frequent itemset of size {{ size }}. Its name is that of a subset plus the item that sorts last.
{% if first %}
CREATE OR REPLACE TEMP TABLE {{ work("level", size) }} AS
{% else %}
INSERT INTO {{ work("level", size) }}
{% endif %}
WITH frequent AS (
    SELECT
        {{ first_id }} + candidate.rowid AS id,
        candidate.*,
{% if known %}
        counts.count AS basket_count,
{% elif counted %}
        CASE WHEN needs_count THEN counts.count ELSE ceiling END AS basket_count,
{% else %}
        ceiling AS basket_count,
{% endif %}
        CASE last_named {% for p in range(1, size + 1) %}WHEN i{{ p }} THEN s{{ p }} {% endfor %}END AS stem
    FROM {{ work("candidates") }} AS candidate
{% if counted %}
    LEFT JOIN (SELECT * FROM {{ work("counts") }} WHERE count >= {{ min_count }}) AS counts ON counts.candidate = candidate.rowid
    WHERE {% if not known %}NOT needs_count OR {% endif %}counts.count IS NOT NULL
{% endif %}
)
SELECT
    frequent.id,
    {{ items(1, size, "frequent") }},
    {% for p in range(1, size + 1) %}frequent.s{{ p }}, {% endfor +%}
    basket_count AS count,
    basket_count < ceiling AS generator,
    stem.codes || chr(31) || item.codes AS codes,
    stem.labels || chr(31) || item.labels AS labels,
    frequent.last_named,
    frequent.place
FROM frequent
JOIN {{ work("level", size - 1) }} AS stem ON stem.id = frequent.stem
JOIN {{ work("level", 1) }} AS item ON item.i1 = frequent.last_named
