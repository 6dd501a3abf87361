-- A row is an order line of a group, with the label that its item has in the whole run.
CREATE OR REPLACE TEMP TABLE {{ work("group_lines") }} AS
SELECT {% for column in columns %}{% if column.name == "label" %}named{% else %}line{% endif %}.{{ column.name | id }}, {% endfor %}group_id
FROM {{ lines.relation }} AS line
JOIN {{ work("group_baskets") }} USING ({{ lines.basket_key | join }})
{% if lines.roles.label %}
LEFT JOIN (SELECT code, label FROM {{ work("items") }} WHERE kind = 'product') AS named ON named.code = line.item
{% endif %}
ORDER BY group_id
