{# A row is a record of any of the files: which part it is from, and its cells, as text unless Parquet types them. #}
{% import "lines/_columns.sql" as read %}
(
{% for part in parts %}
    SELECT
        {{ loop.index0 }} AS part,
{% for n in range(width) %}
{% set own = part.types.get(part.at[n]) %}
        {%+ if part.at[n] is none %}CAST(NULL AS {{ (typed[n].type if n in typed else "TEXT") | sql }}){% elif own and n not in typed %}{{ read.text(own, "file") }}{% else %}c{{ part.at[n] }}{% endif %} AS c{{ n }}{% if not loop.last %},{% endif %}

{% endfor %}
    FROM {{ part.relation }} AS file
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
