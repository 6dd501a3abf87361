-- The one row is a changed basket: its key, and the two parts that disagree.
SELECT [{% for name in key %}coalesce(CAST(key_{{ loop.index }} AS TEXT), ''), {% endfor %}] AS key, [earlier_part, part] AS parts
FROM {{ versions }}
WHERE changed{% if moved %} AND moved{% endif %}

ORDER BY part, key
LIMIT 1
