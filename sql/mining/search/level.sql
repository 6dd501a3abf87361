{% from "db/_encoding.sql" import joined %}
{% from "mining/_itemsets.sql" import items %}
-- A row is a frequent itemset of size {{ size }}. Its name is that of a subset plus the item that sorts last.
WITH frequent AS (
    SELECT
        {{ first_id }} + candidate.rowid AS id,
        candidate.*,
{% if all_counted %}
        counts.count AS basket_count,
{% elif counts %}
        CASE WHEN needs_count THEN counts.count ELSE ceiling END AS basket_count,
{% else %}
        ceiling AS basket_count,
{% endif %}
        CASE last_item {% for p in range(1, size + 1) %}WHEN i{{ p }} THEN s{{ p }} {% endfor %}END AS stem
    FROM {{ candidates }} AS candidate
{% if counts %}
    LEFT JOIN (SELECT * FROM {{ counts }} WHERE count >= {{ frequent.min_count }}) AS counts ON counts.candidate = candidate.rowid
    WHERE {% if not all_counted %}NOT needs_count OR {% endif %}counts.count IS NOT NULL
{% endif %}
)
SELECT
    frequent.id,
    {{ items(1, size, "frequent") }},
    {% for p in range(1, size + 1) %}frequent.s{{ p }}, {% endfor +%}
    basket_count AS count,
    basket_count < ceiling AS generator,
    {{ joined("stem.codes", "item.codes") }} AS codes,
    {{ joined("stem.labels", "item.labels") }} AS labels,
    frequent.last_item,
    frequent.sort_rank
FROM frequent
JOIN {{ frequent.table(size - 1) }} AS stem ON stem.id = frequent.stem
JOIN {{ frequent.table(1) }} AS item ON item.i1 = frequent.last_item
