-- A row is a line of a new or changed basket.
CREATE OR REPLACE TEMP TABLE {{ work("added_lines") }} AS
SELECT {{ lines.basket_key | join }}{% for column in content %}, {{ column.name | id }}{% endfor +%}
FROM {{ lines.relation }} AS line
SEMI JOIN {{ work("added_marks") }} USING ({{ lines.basket_key | join }})
