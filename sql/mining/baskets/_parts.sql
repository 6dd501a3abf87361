{# Further conditions that keep the lines of one range of basket ids; none without a part. #}
{% macro and_in_part(part) %}
{% if part and part.low is not none %}
        AND {{ part.column }} >= CAST({{ part.low }} AS {{ part.type }})
{% endif %}
{% if part and part.high is not none %}
        AND {{ part.column }} < CAST({{ part.high }} AS {{ part.type }})
{% endif %}
{% endmacro %}
