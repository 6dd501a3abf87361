{% macro weightiest() -%}
{% if show == "rules" -%}
CASE change WHEN 'new' THEN count * confidence WHEN 'gone' THEN earlier_count * earlier_confidence ELSE abs(confidence_z) END DESC, lhs, rhs
{%- else %}earlier_segment, segment, id{% endif %}
{%- endmacro %}
-- A row is a change, the weightiest of each sort first.
SELECT {% for column in columns if column.name != "sort" %}{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor +%}
{% if limit %}
FROM (SELECT *, row_number() OVER (PARTITION BY sort ORDER BY {{ weightiest() }}) AS place FROM {{ changes }}) AS placed
WHERE place <= {{ limit }}
{% else %}
FROM {{ changes }}
{% endif %}
ORDER BY array_position({{ sorts }}, sort), {{ weightiest() }}
