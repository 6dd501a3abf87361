{# The sum of a line's discounts or refunds of one kind, whatever their sign. #}
{% macro total(deductions, role, kind, only_cancelled=false) -%}
(0{% for part in deductions if part.role == role and part.kind == kind and (part.is_cancellation or not only_cancelled) %} + coalesce(abs({{ part.alias | id }}), 0){% endfor %})
{%- endmacro %}

{# The money that a line's own discounts take off `worth`. The line has `units`. #}
{% macro off_the_line(deductions, worth) -%}
({{ worth | sql }} * ({{ total(deductions, "discount", "share") }} + {{ total(deductions, "discount", "percent") }} / 100.0)
            + units * {{ total(deductions, "discount", "unit") }} + {{ total(deductions, "discount", "line") }}
{%- for part in deductions if part.kind == "price" +%}
            + CASE WHEN {{ part.alias | id }} > 0 THEN greatest(0, {{ worth | sql }} - units * {{ part.alias | id }}) ELSE 0 END
{%- endfor %})
{%- endmacro %}
