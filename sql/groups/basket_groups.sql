-- A row is a basket that has a group. `other_name` differs where its lines disagree.
SELECT
    {{ lines.basket_key | join }}, min(group_name) AS group_name, max(group_name) AS other_name,
    min({% if members %}group_label{% else %}group_name{% endif %}) AS group_label
FROM {{ lines.relation }} AS line
{% if members %}
JOIN {{ members }} AS member USING (customer)
{% endif %}
WHERE has_basket AND group_name IS NOT NULL
GROUP BY {{ lines.basket_key | join }}
