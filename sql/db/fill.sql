{% if appends %}INSERT INTO {{ table }}{% else %}CREATE OR REPLACE TEMP TABLE {{ table }} AS{% endif +%}
{{ rows }}
