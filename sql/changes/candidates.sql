-- A row is a lost itemset of size {{ size }}, its rarest item first.
CREATE OR REPLACE TEMP TABLE {{ work("lost_candidates") }} /* with rowid */ AS
SELECT
    items,
{% for p in range(1, size + 1) %}
    {{ d.at("ids", p) }} AS i{{ p }},
{% endfor %}
    dense_rank() OVER (ORDER BY {{ d.head("ids", size - 1) }}) AS parent
FROM {{ work("lost") }}
WHERE size = {{ size }} AND rarest_count > 0
