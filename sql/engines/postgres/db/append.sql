INSERT INTO pg_temp.{{ table }}
{{ rows }}
;
ANALYZE pg_temp.{{ table }}
