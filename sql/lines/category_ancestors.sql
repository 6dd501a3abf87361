-- A row is a category and a wider one that holds all of it. "Other" may stand under several, and so under none.
SELECT level_1 AS category, level_1 AS ancestor FROM {{ category_paths }} WHERE FALSE
{% for wide in range(2, levels | length + 1) %}
{% for narrow in range(1, wide) %}
UNION ALL
SELECT level_{{ narrow }}, min(level_{{ wide }})
FROM {{ category_paths }}
WHERE level_{{ narrow }} IS NOT NULL
GROUP BY level_{{ narrow }}
HAVING count(level_{{ wide }}) = count(*) AND min(level_{{ wide }}) = max(level_{{ wide }})
{% endfor %}
{% endfor %}
