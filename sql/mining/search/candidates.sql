{% from "mining/_itemsets.sql" import items %}
{% set below = frequent.table(size - 1) %}
{% set last = size - 1 %}
-- A row is a candidate of size {{ size }}: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS {{ d.materialized }} (
    SELECT id, {{ items(1, last) }}, {% for p in range(1, size) %}s{{ p }}, {% endfor %}count, generator, last_item, sort_rank
    FROM {{ below }}{% if batches > 1 %} WHERE id % {{ batches }} = {{ batch }}{% endif +%}
)
SELECT
    {{ items(1, last, "parent") }}, sibling.i{{ last }} AS i{{ size }},
    {% for p in range(1, last) %}without_{{ p }}.id AS s{{ p }}, {% endfor %}sibling.id AS s{{ last }}, parent.id AS s{{ size }},
    least(parent.count, sibling.count{% for p in range(1, last) %}, without_{{ p }}.count{% endfor %}) AS ceiling,
    parent.generator AND sibling.generator{% for p in range(1, last) %} AND without_{{ p }}.generator{% endfor %} AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
{% if triples %}
FROM {{ triples }} AS triple
JOIN parent ON parent.i1 = triple.i1 AND parent.i2 = triple.i2
JOIN {{ below }} AS sibling ON sibling.i1 = triple.i1 AND sibling.i2 = triple.i3
{% else %}
FROM parent
JOIN {{ below }} AS sibling ON sibling.s{{ last }} = parent.s{{ last }} AND sibling.i{{ last }} < parent.i{{ last }}
{% endif %}
{% for p in range(1, last) %}
JOIN {{ below }} AS without_{{ p }}
    ON without_{{ p }}.s{{ last }} * {{ item_ids }} + without_{{ p }}.i{{ last }} = parent.s{{ p }} * {{ item_ids }} + sibling.i{{ last }}
{% endfor %}
{% if any_one %}
LIMIT 1
{% endif %}
