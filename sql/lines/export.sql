{# A row is a line of a shop's export, whose item is text. #}
{% import "lines/_columns.sql" as read %}
(
    SELECT
{% for column in columns if column != item %}
        {{ read.raw(column, "line") }},
{% endfor %}
        -- A product without a code goes by its name. A line that details another is no item of its own.
        CASE WHEN TRUE{% for parent in parents %} AND {{ read.id(parent) }} IS NULL{% endfor %} THEN
            coalesce(nullif({{ read.id(item) }}, {{ no_code or "" }}), {% for name in item_names %}{{ read.id(name) }}, {% endfor %}NULL)
        END AS {{ item.name | id }}
    FROM {{ relation }} AS line
)
