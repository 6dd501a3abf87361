-- The one row has basket ids that cut the lines into parts of about equal size, for each column of the key.
SELECT
{% for key in lines.basket_key %}
    CAST(quantile_disc({{ key }}, {{ shares }}) AS TEXT[]) AS {{ key }},
    any_value(typeof({{ key }})) AS {{ key }}_type{% if not loop.last %},{% endif +%}
{% endfor %}
FROM {{ lines.relation }} AS line
WHERE hash({{ lines.basket_key | join }}) % {{ one_in }} = 0
