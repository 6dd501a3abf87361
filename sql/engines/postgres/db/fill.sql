{# Nothing else ever analyses a temporary table. #}
{% if appends %}INSERT INTO pg_temp.{{ table }}{% else %}CREATE TEMP TABLE {{ table }} AS{% endif +%}
{% if table.numbered %}
SELECT row_number() OVER () - 1 + {{ table.rows }} AS rowid, *
FROM (
{{ rows }}
) AS unnumbered
{% else %}
{{ rows }}
{% endif %}
;
ANALYZE pg_temp.{{ table }}
