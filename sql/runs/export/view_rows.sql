-- A row is a row of one run in a results view.
SELECT *
FROM {{ view }}
WHERE run_id = {{ run_id }}
{% if where %}
    AND (
{{ where }}
    )
{% endif %}
{% if order %}
ORDER BY {{ order | join }}
{% endif %}
