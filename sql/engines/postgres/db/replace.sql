{# The query may read the table that it replaces. Nothing else ever analyses a temporary table. #}
CREATE TEMP TABLE {{ work("next") }} AS
{{ rows }}
;
DROP TABLE IF EXISTS pg_temp.{{ table }};
ALTER TABLE pg_temp.{{ work("next") }} RENAME TO {{ table }};
ANALYZE pg_temp.{{ table }}
