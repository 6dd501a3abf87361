-- A work table for rows that the client sends.
CREATE TEMP TABLE {{ table }} (
{% for name, type in columns %}
    {{ name | id }} {{ type }}{% if type.startswith("TEXT") %} COLLATE "C"{% endif %}{% if not loop.last %},{% endif +%}
{% endfor %}
)
