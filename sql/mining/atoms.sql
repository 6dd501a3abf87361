-- A row is an item or a pair that gets a bitmap: all that these candidates, and so all later ones, are made of.
CREATE OR REPLACE TEMP TABLE {{ work("atoms") }} AS
{% if projected %}
SELECT DISTINCT i1 AS root, unnest([{% for p in range(2, size + 1) %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS item
{% else %}
SELECT DISTINCT unnest([{% for p in range(1, size + 1) %}i{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) AS item
{% endif %}
FROM {{ candidates }}
