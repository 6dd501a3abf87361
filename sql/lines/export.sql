{# A row is a line of a shop's export. `own` has the export's own column for each role that uses it. #}
{% import "lines/_columns.sql" as read %}
{% set ordered = read.double(own.quantity) if "quantity" in own else 1 %}
{% set kept %}
CASE WHEN FALSE
{% for column, texts in void %}
    OR {% if texts %}lower({{ read.text(column) }}) IN ({{ texts | join }}){% else %}{{ read.id(column) }} IS NOT NULL{% endif +%}
{% endfor %}
THEN 0 ELSE {{ ordered }}{% for column in returned if "quantity" in own %} - coalesce(abs({{ read.double(column) }}), 0){% endfor %} END
{% endset %}
{% set discount %}(0{% for column in discounts %} + coalesce(abs({{ read.double(column) }}), 0){% endfor %}){% endset %}
(
    SELECT
{% for column in columns %}
{% if column == own.get("item") %}
        -- A product without a code goes by its name. A line that details another is no item of its own.
        CASE WHEN TRUE{% for parent in parents %} AND {{ read.id(parent) }} IS NULL{% endfor %} THEN
            coalesce({{ read.id(column) }}, {% for name in item_names %}{{ read.id(name) }}, {% endfor %}NULL)
        END
{% elif column == own.get("customer") %}
        nullif({{ read.id(column) }}, {{ guest or "" }})
{% elif column == own.get("quantity") %}
        {{ d.as_double(kept) }}
{% elif column == own.get("price") %}
        {{ read.double(column) }} - coalesce({{ discount }} / nullif({{ ordered }}, 0), 0)
{% elif column == own.get("amount") %}
        ({{ read.double(column) }} - {{ discount }}) * coalesce({{ d.as_double(kept) }} / nullif({{ ordered }}, 0), 1)
{% else %}
        {{ read.raw(column, "line") }}
{% endif %}
        AS {{ column.name | id }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM {{ source.relation }} AS line
)
