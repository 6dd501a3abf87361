-- A row is an item of the training baskets.
SELECT item, kind, label, count, {% if excluded %}item IN ({{ excluded }}){% else %}FALSE{% endif %} AS excluded
FROM (
{{ items }}
) AS item
