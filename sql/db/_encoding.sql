{#
How a list of item codes or labels is stored: as one text, with the unit separator U+001F between its elements. Codes
are in bytewise order, and labels in the order of their codes. No code or label holds the separator.
#}
{% set separator = "chr(31)" | sql %}

{# The list that a stored text stands for. #}
{% macro decoded(text) %}{{ d.split(text, separator) }}{% endmacro %}

{# The stored text of a list. #}
{% macro encoded(list) %}{{ d.join(list, separator) }}{% endmacro %}

{# Stored texts or single elements, one after another. #}
{% macro joined() %}{{ varargs | map("sql") | join(" || %s || " % separator) }}{% endmacro %}

{# Whether a stored text has one element. #}
{% macro is_single(text) %}{{ d.strpos(text, separator) }} = 0{% endmacro %}

{# The stored codes of a rule's itemset, from those of its sides. #}
{% macro united(lhs, rhs) %}{{ encoded(d.sort_text(decoded(joined(lhs, rhs)))) }}{% endmacro %}
