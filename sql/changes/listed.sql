{% macro weightiest() -%}
{% if show == "rules" -%}
CASE change WHEN 'new' THEN count * confidence WHEN 'gone' THEN earlier_count * earlier_confidence ELSE abs(confidence_z) END DESC, lhs, rhs
{%- else %}earlier_segment, segment, id{% endif %}
{%- endmacro %}
-- A row is a change, the weightiest of each sort first.
SELECT * EXCLUDE (sort)
FROM {{ work("changes") }}
{% if limit %}
QUALIFY row_number() OVER (PARTITION BY sort ORDER BY {{ weightiest() }}) <= {{ limit }}
{% endif %}
ORDER BY array_position({{ sorts }}, sort), {{ weightiest() }}
