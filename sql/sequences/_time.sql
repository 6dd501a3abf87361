{# Days from a date or time to the end of the data. #}
{% macro age(time, end) -%}
{{ d.days_between("CAST(%s AS DATE)" % time, "CAST(%s AS DATE)" % d.literal(end)) }}
{%- endmacro %}

{# A weight that halves every `half_life`, in millionths: whole numbers sum alike in any order. #}
{% macro decayed(age, half_life, times="1") -%}
CAST(floor(1e6 * {{ times | sql }} * power({{ d.as_double("0.5") }}, least({{ d.ratio(age, half_life) }}, 40)) + 0.5) AS BIGINT)
{%- endmacro %}

{# A basket key to break ties by. As text, since some sources deliver it so. #}
{% macro tie_break(key) -%}
{% for part in key %}{{ d.exact_text(part) }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# The end of a window that starts at `time`. #}
{% macro after(time, period) -%}
({{ time | sql }} + INTERVAL {% if period.months %}{{ period.months | string }} MONTH{% else %}{{ period.days | string }} DAY{% endif %})
{%- endmacro %}
