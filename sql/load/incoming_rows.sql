{# A row is a record of the files, with the table's names and types. #}
(
    SELECT
        basket_work_part,
{% for column in columns %}
        CAST({{ column.incoming | id }} AS {{ column.type }}) AS {{ column.name | id }},
{% endfor %}
    FROM {{ incoming }}
)
