{# A code without what --fold-case overlooks: letter case and outer spaces. #}
{% macro folded(code, fold=true) -%}
{% if fold %}{{ d.lower(d.trim(code)) }}{% else %}{{ code }}{% endif %}
{%- endmacro %}
