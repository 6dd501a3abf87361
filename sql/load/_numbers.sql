{# Expressions that read numbers as people write them. #}

{% set currency = "(?:[A-Z]{1,2}\\$|\\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|kr\\.?|zł|Kč|Ft|Rs\\.?|Fr\\.|円|元)" %}
{% set plain = "-?\\d{1,40}(\\.\\d+)?" %}

{# With ASCII digits and signs, and without its currency. #}
{% macro bare(value) -%}
regexp_replace(
    translate({{ value }}, '０１２３４５６７８９．，－−–’', '0123456789.,---'''),
    {{ "^([-+(]?) ?" + currency + " ?| ?" + currency + "([-)]?)$" }}, '\1\2'
)
{%- endmacro %}

{# Whether bare text is a number with this decimal mark. Thousands come in threes, or in India's twos. #}
{% macro fits(bare, mark) -%}
{% set group = "," if mark == "." else "\\." -%}
{% set whole = "\\d{1,40}|[1-9]\\d{0,2}([ '" + group + "]\\d{3})+|[1-9]\\d?(" + group + "\\d\\d)+" + group + "\\d{3}" -%}
{% set body = "((" + whole + ")([" + mark + "]\\d*)?|[" + mark + "]\\d+)([eE][-+]?\\d\\d?)?" -%}
regexp_full_match({{ bare }}, {{ "[-+]? ?" + body + "|" + body + " ?-|\\(" + body + "\\)" }})
{%- endmacro %}

{# The value of bare text that fits. Accountants put the minus last, or brackets in its place. #}
{% macro value(bare, mark) -%}
TRY_CAST(replace(
    regexp_replace(regexp_replace({{ bare }}, '^\((.*)\)$|^(.*)-$', '-\1\2'), {{ "[ '" + ("," if mark == "." else ".") + "]" }}, '', 'g'),
    ',', '.'
) AS DOUBLE)
{%- endmacro %}
