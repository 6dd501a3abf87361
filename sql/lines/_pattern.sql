{#
Whether an item fits a pattern such as *bread*, in any letter case. A product is matched by its code and by its label,
with or without the code that ends it. A category or attribute is matched by its value, unless the pattern has a =.
#}
{% macro fits_pattern(pattern, code, label, kind) -%}
{% set like %}LIKE replace(replace(replace(replace({{ d.lower(pattern) }}, '!', '!!'), '%', '!%'), '_', '!_'), '*', '%') ESCAPE '!'{% endset %}
{% set code, label, pattern = code | sql, label | sql, pattern | sql %}
{% set bare_label %}replace({{ label }}, ' [' || {{ code }} || ']', ''){% endset %}
{% set value %}substr({{ code }}, {{ d.strpos }}({{ code }}, '=') + 1){% endset %}
CASE
            WHEN {{ d.strpos }}({{ pattern }}, '*') = 0 THEN FALSE
            WHEN {{ kind | sql }} = 'product' THEN {{ d.lower(d.trim(code)) }} {{ like }}
                OR {{ d.lower(label) }} {{ like }}
                OR {{ d.lower(d.trim(bare_label)) }} {{ like }}
            WHEN {{ d.strpos }}({{ pattern }}, '=') > 0 THEN {{ d.lower(code) }} {{ like }}
            ELSE {{ d.lower(value) }} {{ like }}
        END
{%- endmacro %}
