{% macro weightiest() -%}
{% if show == "rules" -%}
CASE WHEN sort IN ('stronger', 'weaker') THEN abs(confidence_z) WHEN change IN ('new', 'stronger') THEN count * confidence ELSE earlier_count * earlier_confidence END DESC, lhs, rhs
{%- else %}earlier_segment, segment, id{% endif %}
{%- endmacro %}
-- A row is a change, the weightiest of each sort first.
SELECT {% for column in columns if column.name != "listed" and (column.name != "sort" or show == "rules") %}{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor +%}
{% if limit %}
FROM (SELECT *, row_number() OVER (PARTITION BY sort ORDER BY {{ weightiest() }}) AS place FROM {{ changes }} WHERE listed) AS placed
WHERE place <= {{ limit }}
{% else %}
FROM {{ changes }}
WHERE listed
{% endif %}
ORDER BY array_position({{ sorts }}, sort), {{ weightiest() }}
