{# A row is a record with its kind: data, blank, header, total, or doubtful (data that starts like a totals row). #}
{% import "load/_cells.sql" as cell with context %}
{% macro cells_as_text(start) -%}
[{% for name in names[start:] %}CAST(c{{ loop.index0 + start }} AS TEXT){% if not loop.last %}, {% endif %}{% endfor %}]
{%- endmacro %}
(
    SELECT
        * EXCLUDE (first),
        CASE
            WHEN first IS NULL THEN CASE
                WHEN regexp_full_match(concat({% for name in names %}c{{ loop.index0 }}, {% endfor %}''), {{ "(" + edge_space + "|[" + no_break_spaces + "])*" }}) THEN 'blank'
                ELSE 'data'
            END
            WHEN lower(first) = lower({{ names[0] }}) THEN CASE
                WHEN {% if names | length > 1 %}c1 IS NOT NULL{% else %}false{% endif %} AND list_bool_and(list_transform(
                    {{ cells_as_text(0) }}, lambda name, n: lower(trim(name)) = lower({{ names }}[n])
                )) THEN 'header'
                ELSE 'data'
            END
            WHEN NOT regexp_full_match(first, {{ total }}) THEN 'data'
            WHEN regexp_matches(coalesce(array_to_string({{ cells_as_text(1) }}, ' '), ''), '\pL{4}') THEN 'doubtful'
            WHEN {{ first_is_key }}{% if basket %} OR {{ cell.tidy("CAST(c%d AS TEXT)" | format(basket) | sql) }} IS NULL{% endif %} THEN 'total'
            ELSE 'doubtful'
        END AS kind
    FROM (SELECT *, {{ cell.tidy("c0" | sql) }} AS first FROM {{ cells }})
)
